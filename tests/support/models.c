#include "support/models.h"

struct rig {
    float positions[6][3], weights[6][4], morph[6][3];
    float bind[2][16];
    float second[2], seconds[3], bend[2][4], hop[3][3], bulge[2];
    uint8_t joints[6][4], indices[12];
};

#define VIEW(member)                                                                               \
    test_format("{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}",                             \
                offsetof(struct rig, member), sizeof((struct rig *)0)->member)

void test_write_rig(void)
{
    static const struct rig rig = {
        .positions = {{-0.5F}, {0.5F}, {-0.5F, 2}, {0.5F, 2}, {-0.5F, 4}, {0.5F, 4}},
        .weights = {{1}, {1}, {0.5F, 0.5F}, {0.5F, 0.5F}, {0, 1}, {0, 1}},
        .morph = {[3] = {0, 0, 3}},
        .bind = {{1, [5] = 1, [10] = 1, [15] = 1}, {1, [5] = 1, [10] = 1, [13] = -2, [15] = 1}},
        .second = {0, 1},
        .seconds = {0, 1, 2},
        .bend = {{0, 0, 0, 1}, {0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2}},
        .hop = {{0}, {1}, {2}},
        .bulge = {0, 1},
        .joints = {{0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 1}},
        .indices = {0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4},
    };
    const struct {
        const char *view, *type;
        int component, count;
    } parts[] = {
        {VIEW(positions), "VEC3", 5126, 6},  {VIEW(weights), "VEC4", 5126, 6},
        {VIEW(morph), "VEC3", 5126, 6},      {VIEW(bind), "MAT4", 5126, 2},
        {VIEW(second), "SCALAR", 5126, 2},   {VIEW(seconds), "SCALAR", 5126, 3},
        {VIEW(bend), "VEC4", 5126, 2},       {VIEW(hop), "VEC3", 5126, 3},
        {VIEW(bulge), "SCALAR", 5126, 2},    {VIEW(joints), "VEC4", 5121, 6},
        {VIEW(indices), "SCALAR", 5121, 12},
    };
    const char *views = "", *accessors = "";
    for (size_t i = 0; i < FXB_COUNT(parts); i++) {
        views = test_format("%s%s%s", views, i ? ", " : "", parts[i].view);
        accessors = test_format(
            "%s%s{'bufferView': %zu, 'type': '%s', 'componentType': %d, 'count': %d}", accessors,
            i ? ", " : "", i, parts[i].type, parts[i].component, parts[i].count);
    }
    test_write("rig.bin", &rig, sizeof rig);
    test_write_text(
        "rig.gltf",
        test_json(test_format(
            "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0, 1]}],"
            " 'nodes': [{'name': 'bar', 'mesh': 0, 'skin': 0}, {'name': 'root', 'children': [2]},"
            "           {'name': 'elbow', 'translation': [0, 2, 0]}],"
            " 'skins': [{'joints': [1, 2], 'inverseBindMatrices': 3}],"
            " 'meshes': [{'name': 'bar', 'primitives': [{'indices': 10,"
            "   'attributes': {'POSITION': 0, 'WEIGHTS_0': 1, 'JOINTS_0': 9},"
            "   'targets': [{'POSITION': 2}]}]}],"
            " 'animations': ["
            "  {'name': 'bend', 'samplers': [{'input': 4, 'output': 6}],"
            "   'channels': [{'sampler': 0, 'target': {'node': 2, 'path': 'rotation'}}]},"
            "  {'name': 'hop', 'samplers': [{'input': 5, 'output': 7, 'interpolation': 'STEP'}],"
            "   'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]},"
            "  {'name': 'Rig|bulge', 'samplers': [{'input': 4, 'output': 8}],"
            "   'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'weights'}}]}],"
            " 'buffers': [{'uri': 'rig.bin', 'byteLength': %zu}],"
            " 'bufferViews': [%s], 'accessors': [%s]}",
            sizeof rig, views, accessors)));
}

void test_add_card(struct fxb_buffer *obj, const char *name, const char *color, double left,
                   double bottom, double right, double top, double z)
{
    fxb_buffer_printf(obj, "o %s\n", name);
    for (int corner = 0; corner < 4; corner++)
        fxb_buffer_printf(obj, "v %g %g %g %s\n", corner == 1 || corner == 2 ? right : left,
                          corner < 2 ? bottom : top, z, color);
    fxb_buffer_text(obj, "f -4 -3 -2 -1\n");
}

struct test_patch test_find_patch(struct test_picture picture, int channel)
{
    struct test_patch patch = {.left = picture.width, .top = picture.height};
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            const uint8_t *pixel = test_pixel(picture, x, y);
            const double weight = pixel[3] / 255.0 * (channel == 3 ? 1 : pixel[channel] / 255.0);
            if (weight == 0)
                continue;
            patch.area += weight;
            patch.x += weight * (x + 0.5);
            patch.y += weight * (y + 0.5);
            patch.left = x < patch.left ? x : patch.left;
            patch.top = y < patch.top ? y : patch.top;
            patch.right = x >= patch.right ? x + 1 : patch.right;
            patch.bottom = y + 1;
        }
    }
    patch.x /= patch.area;
    patch.y /= patch.area;
    return patch;
}

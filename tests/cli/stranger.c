/* CI bakes a document from a stranger's pull request, who also controls the files beside it. */
#include "support/cli.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

/* The bake must end as said, with the folder "away" as it was, and nothing new outside "out". */
static void check_confined(int status, const char *message, const char *keys)
{
    test_write_counter("in/a.json", keys);
    check_shell("mkdir -p out away && echo mine > away/a.png");
    check_fails(status, message, "fxbake bake in/a.json --frames 2 --out-dir out");
    assert_string_equal(test_read("away/a.png", NULL), "mine\n");
    check_shell("rm -r out");
    check_files(".", "away/a.png in/a.json in/count.frag ");
}

static void names_and_dir_do_not_lead_out(void **state)
{
    (void)state;
    check_confined(0, "baked", "'name': '../away/a', 'outputs': [{'path': '{name}.png'}]");
    check_confined(0, "baked", "'name': '..', 'outputs': [{'path': '{name}/away/a.png'}]");
    check_confined(0, "baked", "'name': '../../away/a', 'outputs': [{'path': 'f/'}]");
    check_confined(0, "baked",
                   "'name': '.', 'variants': {'.': {'level': 1}, '/../../away/a': {'level': 2}}, "
                   "'outputs': [{'path': '.{clip}/away/a.png'}, {'path': 'v.gif'}]");
    check_confined(2, "leaves the output folder",
                   "'outputs': [{'path': '{dir}/../../away/a.png'}]");
    test_write_counter("in/a.json", "'outputs': [{'path': '{dir}/b.png'}]");
    check_fails(2, "leaves the output folder", "fxbake bake \"$PWD/in/a.json\" --out-dir out");
}

static void links_do_not_lead_out(void **state)
{
    (void)state;
    static const struct {
        const char *link, *output;
    } cases[] = {
        {"s.png", "'path': 's.png'"},
        {"s.sheet.json", "'path': 's.png'"},
        {"s.page1.png", "'path': 's.png', 'max_size': 8"},
        {"s.normal.png", "'path': 's.png', 'normal_map': true"},
        {"f1.png", "'path': 'f%d.png'"},
        {"v.mp4", "'path': 'v.mp4'"},
        {"v.gif", "'path': 'v.gif'"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        check_shell("mkdir out && ln -s ../away/a.png out/%s", cases[i].link);
        check_confined(2, "leaves the output folder",
                       test_format("'outputs': [{%s}]", cases[i].output));
    }
    /* These links are replaced, and not written through. */
    check_shell("mkdir out && ln -s ../away/new.png out/s.png");
    check_confined(0, "baked", "'outputs': [{'path': 's.png'}]");
    check_shell("mkdir out && ln away/a.png out/s.png");
    check_confined(0, "baked", "'outputs': [{'path': 's.png'}]");
    check_shell("mkdir out && ln -s ../away/new out/folder");
    check_confined(1, "cannot write", "'outputs': [{'path': 'folder/s.png'}]");
    check_shell("mkdir out && ln -s ../away out/.fxbake-$(id -u)");
    check_confined(1, "cannot write", "'outputs': [{'path': 's.png'}]");
}

static void no_text_is_run(void **state)
{
    (void)state;
    static const char *const text = "$(touch ran);`touch ran`|touch ran";
    test_write_text(test_format("%s.fx", text),
                    "float4 shade() : COLOR0 { return 1; }\n"
                    "technique T { pass P { PixelShader = compile ps_2_0 shade(); } }\n");
    test_write_text(
        "a.json", test_json(test_format("{'name': '%s', 'size': [8, 8], 'frames': 1, "
                                        "'layers': [{'effect': './%s.fx'}], 'outputs': "
                                        "[{'path': '|{name}.mp4'}, {'path': 'pipe:{name}.webm'}]}",
                                        text, text)));
    check_shell("fxbake bake a.json --out-dir out && test ! -e ran");
    check_files("out", test_format("pipe:%s.webm |%s.mp4 ", text, text));
    /* An encoder's own options can name files to write. */
    test_write_counter("a.json", "'outputs': [{'path': 'v.mp4', "
                                 "'codec_preset': 'fast,x264-params=dump-yuv=ran'}]");
    check_fails(2, "preset", "fxbake bake a.json --out-dir out");
}

/* A port of our own on the loopback, at which no one must knock. */
static int open_port(int *port)
{
    const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    check(server >= 0 && bind(server, (struct sockaddr *)&address, size) == 0 &&
          listen(server, 8) == 0 && getsockname(server, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    return server;
}

static void a_url_is_only_a_path(void **state)
{
    (void)state;
    int port;
    const int server = open_port(&port);
    const char *url = test_format("http://127.0.0.1:%d/x", port);
    test_write_text("i.frag", test_format("#include \"%s.glsl\"\nvoid main() {}\n", url));
    test_write_text("m.gltf",
                    test_json(test_format("{'asset': {'version': '2.0'}, 'buffers': "
                                          "[{'uri': '%s.bin', 'byteLength': 36}], "
                                          "'bufferViews': [{'buffer': 0, 'byteLength': 36}], "
                                          "'accessors': [{'bufferView': 0, 'componentType': "
                                          "5126, 'count': 3, 'type': 'VEC3'}], 'meshes': "
                                          "[{'primitives': [{'attributes': {'POSITION': 0}}]}], "
                                          "'nodes': [{'mesh': 0}], 'scenes': [{'nodes': [0]}]}",
                                          url)));
    const char *const inputs[] = {
        test_format("'extends': '%s.json'", url),
        test_format("'layers': [{'use': '%s.json'}]", url),
        test_format("'layers': [{'effect': '%s.frag'}]", url),
        test_format("'layers': [{'effect': 'shape', 'mask': '%s.png'}]", url),
        test_format("'layers': [{'effect': 'text', 'params': {'text': 'a', 'font': '%s.ttf'}}]",
                    url),
        "'layers': [{'effect': 'i.frag'}]",
        "'layers': [{'effect': 'model', 'params': {'file': 'm.gltf'}}]",
    };
    for (size_t i = 0; i < FXB_COUNT(inputs); i++) {
        test_write_text("a.json", test_json(test_format("{%s}", inputs[i])));
        check_fails(2, "127.0.0.1", "fxbake bake a.json -o out/a.png");
    }
    test_write_counter("a.json",
                       test_format("'$schema': '%s', 'outputs': [{'path': '%s.mp4'}]", url, url));
    check_shell("fxbake bake a.json && test -s http:/127.0.0.1:%d/x.mp4", port);
    /* --check reads the video that the pull request brought, which may be a playlist in disguise.
     */
    test_write_text(test_format("%s.mp4", url),
                    test_format("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n%s.ts\n"
                                "#EXT-X-ENDLIST\n",
                                url));
    check_fails(3, "x.mp4", "fxbake bake a.json --check");
    check(accept(server, NULL, NULL) < 0 && errno == EAGAIN);
    close(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(names_and_dir_do_not_lead_out),
        TEST(links_do_not_lead_out),
        TEST(no_text_is_run),
        TEST(a_url_is_only_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

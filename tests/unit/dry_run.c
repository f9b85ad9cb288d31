/* A dry run only starts compiles. It is for GPUs, but any device must come out of it unchanged. */
#include "render/player.h"
#include "support/pictures.h"
#include "support/render.h"

static void check_dry_run(const char *source)
{
    enum { FRAME = 2 };
    const struct test_clip dry = test_open(source, 0, 0.25);
    struct fxb_error err;
    fxb_device_set_dry(test_device(), true);
    struct fxb_player *player;
    check_ok(fxb_player_open(test_device(), dry.document->clips,
                             &(struct fxb_player_options){.density = 0.25}, &player, &err),
             &err);
    check_ok(fxb_player_draw(player, FRAME, &(struct fxb_plane_target){.readback = dry.readback}, 1,
                             &err),
             &err);
    fxb_player_close(player);
    fxb_device_set_dry(test_device(), false);
    check_ok(fxb_device_check(test_device(), &err), &err);

    check_shell("fxbake bake %s --density 0.25 --range %d-%d -o %s/%%d.png --device software",
                source, FRAME, FRAME, source);
    check_same(test_draw(dry, FRAME, false), test_read_png(test_format("%s/%d.png", source, FRAME)),
               0);
}

static void a_frame_after_a_dry_run_is_that_of_a_fresh_process(void **state)
{
    (void)state;
    const char *const presets[] = {"explosion", "golem-burn", "water-fountain", "damage-number"};
    for (size_t i = 0; i < FXB_COUNT(presets); i++)
        check_dry_run(presets[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_frame_after_a_dry_run_is_that_of_a_fresh_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

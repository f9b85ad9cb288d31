#include "gallery.h"

#include "doc/document.h"
#include "page.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_WIDTH = 240, MOST_HEIGHT = 144, MOST_FRAMES = 24 };

/* A longer preset would be jerky in so few frames, so its picture is an excerpt. */
static const double longest_seconds = 3.5, excerpt_seconds = 2;

#define PRESETS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct group {
    const char *title;
    const char *const *presets;
    bool is_opaque; /* so one background is enough */
} groups[] = {
    {"Fire and smoke", .presets = PRESETS("fire", "campfire", "campfire-embers", "torch",
                                          "flamethrower", "pixel-fire", "smoke", "smoke-plume")},
    {"Explosions", .presets = PRESETS("explosion", "fireball", "ground-explosion", "toon-explosion",
                                      "blast-wave", "blast-wave-map", "fireworks")},
    {"Weapons and impacts",
     .presets = PRESETS("hit-flash", "anime-impact", "pixel-impact", "sparks", "grinder-sparks",
                        "dust-impact", "sword-slash", "muzzle-flash", "laser")},
    {"Magic", .presets = PRESETS("heal", "magic-aura", "rune-circle", "portal", "chain-lightning",
                                 "ribbon-trail", "magic-smoke")},
    {"Liquids", .presets = PRESETS("water-splash", "water-fountain", "potion-pour", "blood-splat")},
    {"Weather and ambience", .presets = PRESETS("rain", "fireflies")},
    {"Bars and gauges",
     .presets = PRESETS("liquid-health-bar", "mana-orb", "striped-bar", "block-bar", "stepped-bar",
                        "warped-bar", "dial-bar", "rings-bar", "spiral-bar", "cooldown-dial")},
    {"Interface and rewards", .presets = PRESETS("button-shine", "loading-ring", "card-flip",
                                                 "coin-spin", "coin-collect", "confetti")},
    {"Text", .presets = PRESETS("damage-number", "score-counter", "level-up", "text-bar")},
    {"Characters", .presets = PRESETS("hero", "ghost", "ember-golem")},
    {"Sprite treatments",
     .presets = PRESETS("golem-burn", "turn-to-dust", "ice-shatter", "scanner-fireflies")},
    {"Tiles", .presets = PRESETS("caustics", "lava", "island"), .is_opaque = true},
    {"Scenes", .presets = PRESETS("torch-room", "rolling-world", "ripple-grid"), .is_opaque = true},
    {0},
};

static const struct fxb_document *preset(const char *name)
{
    const struct fxb_document *document;
    struct fxb_error err;
    need(fxb_document_load(&load, name, NULL, &document, &err), &err);
    return document;
}

static void need_one_group(const char *name)
{
    int count = 0;
    for (const struct group *group = groups; group->title; group++)
        for (const char *const *member = group->presets; *member; member++)
            count += strcmp(*member, name) == 0;
    if (count != 1)
        fxb_fatal(fxb_format(load.arena, "put %s in one group of docs/reference/gallery.c", name));
}

static void say_contents(void)
{
    say("| Use | Presets |\n|---|---|\n");
    for (const struct group *group = groups; group->title; group++) {
        say("| %s |", group->title);
        for (const char *const *name = group->presets; *name; name++)
            say(" [%s](#%s)%s", *name, *name, name[1] ? "," : " |\n");
    }
}

static void say_preset(const char *name)
{
    const struct fxb_document *document = preset(name);
    const struct fxb_settings *settings = &document->settings;
    say("\n### %s\n\n", name);
    say_picture(name, fxb_format(load.arena, "images/presets/%s.webp", name), "");
    say("\n%s %dx%d, %d frames", settings->description, settings->size[0], settings->size[1],
        settings->frames);
    if (document->has_clips)
        say(", %d clips", document->clip_count);
    say("%s.", settings->loop ? ", looping" : "");
    for (int i = 0; settings->vars && i < settings->vars->count; i++)
        say("%s`%s`%s", i ? ", " : " Vars: ", settings->vars->items[i]->key,
            i + 1 == settings->vars->count ? "." : "");
    say("\n");
}

void say_gallery(void)
{
    for (const char *const *name = fxb_preset_names(load.arena); *name; name++)
        need_one_group(*name);
    say("Bake a preset with `fxbake bake fire -o fire.png`, and change one of its vars with\n"
        "`--set flame=deepskyblue`. To edit it, save it with `fxbake show fire > fire.json`.\n"
        "Each layer has a `description` of what it adds. Paths that start with `builtin:/` name\n"
        "files inside the program.\n\n"
        "Clear presets are shown over a dark and a light background. The pictures are reduced,\n"
        "lossy and at most %d frames long, so a real bake is sharper and smoother. Of a preset\n"
        "that lasts over %g seconds, they show the first %g seconds.\n\n",
        MOST_FRAMES, longest_seconds, excerpt_seconds);
    say_contents();
    for (const struct group *group = groups; group->title; group++) {
        say("\n## %s\n", group->title);
        for (const char *const *name = group->presets; *name; name++)
            say_preset(*name);
    }
}

static void print_bake(const char *name, bool is_opaque)
{
    const struct fxb_document *document = preset(name);
    const struct fxb_settings *settings = &document->settings;
    const double duration = (double)settings->frames * settings->fps.den / settings->fps.num;
    const double fit =
        fmin((double)MOST_WIDTH / settings->size[0], (double)MOST_HEIGHT / settings->size[1]);
    const double scale = fit > 1 ? floor(fit) : fit; /* keeps pixel art's pixels even */
    const int shown = settings->frames < MOST_FRAMES ? settings->frames : MOST_FRAMES;
    const int frames =
        duration > longest_seconds + 1e-6 ? (int)lround(shown * duration / excerpt_seconds) : shown;
    /* A sweep's ends show little, such as a bar that is empty or full. */
    const struct fxb_clip *clip = &document->clips[document->clip_count * 7 / 8];
    printf("%s %s %ldx%ld %d %d %g %s %s\n", name, clip->name, lround(settings->size[0] * scale),
           lround(settings->size[1] * scale), frames, shown, frames / duration,
           settings->loop ? "loop" : "once", is_opaque ? "opaque" : "clear");
}

void print_gallery_bakes(void)
{
    for (const struct group *group = groups; group->title; group++)
        for (const char *const *name = group->presets; *name; name++)
            print_bake(*name, group->is_opaque);
}

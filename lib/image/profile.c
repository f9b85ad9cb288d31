#include "image/profile.h"

#include <lcms2.h>
#include <stdlib.h>

/* A grey profile becomes one for RGB with the same curve, since the pixels already have three
 * channels. */
static cmsHPROFILE as_rgb(cmsHPROFILE grey)
{
    cmsToneCurve *curve = cmsReadTag(grey, cmsSigGrayTRCTag);
    cmsHPROFILE rgb = curve ? cmsCreate_sRGBProfile() : NULL;
    const cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    for (size_t i = 0; rgb && i < FXB_COUNT(tags); i++)
        cmsWriteTag(rgb, tags[i], curve);
    cmsCloseProfile(grey);
    return rgb;
}

/* NULL if the profile is of no use. */
static cmsHTRANSFORM transform_of(struct fxb_bytes bytes, cmsUInt32Number from, cmsUInt32Number to,
                                  cmsUInt32Number flags)
{
    fxb_allocations_watch();
    cmsHPROFILE profile =
        bytes.size ? cmsOpenProfileFromMem(bytes.data, (cmsUInt32Number)bytes.size) : NULL;
    if (profile && cmsGetColorSpace(profile) == cmsSigGrayData)
        profile = as_rgb(profile);
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    /* Towards a later version, Little CMS would stretch the darkest ink to black, as browsers do
     * not. */
    if (srgb)
        cmsSetProfileVersion(srgb, 2.1);
    cmsHTRANSFORM transform =
        profile && srgb ? cmsCreateTransform(profile, from, srgb, to, INTENT_PERCEPTUAL, flags)
                        : NULL;
    cmsCloseProfile(profile);
    cmsCloseProfile(srgb);
    if (!transform)
        fxb_allocations_check();
    return transform;
}

/* Editors attach one of many profiles of sRGB, and exact colours must survive them. */
static bool is_srgb(struct fxb_bytes profile)
{
    static const uint8_t probes[][3] = {{8, 8, 8},     {40, 40, 40},  {128, 128, 128},
                                        {230, 60, 60}, {60, 230, 60}, {60, 60, 230}};
    uint8_t got[FXB_COUNT(probes)][3];
    cmsHTRANSFORM transform = transform_of(profile, TYPE_RGB_8, TYPE_RGB_8, cmsFLAGS_NOOPTIMIZE);
    if (!transform)
        return true;
    cmsDoTransform(transform, probes, got, FXB_COUNT(probes));
    cmsDeleteTransform(transform);
    for (size_t i = 0; i < sizeof got; i++)
        if (abs(got[i / 3][i % 3] - probes[i / 3][i % 3]) > 1)
            return false;
    return true;
}

void fxb_image_apply_profile(struct fxb_image *image)
{
    const struct fxb_bytes profile = image->profile;
    const cmsUInt32Number format = image->type == FXB_CHANNEL_UINT8 ? TYPE_RGBA_8 : TYPE_RGBA_16;
    image->profile = (struct fxb_bytes){0};
    /* At 16 bits, the quick way is a coarse table. */
    cmsHTRANSFORM transform = !profile.size || is_srgb(profile)
                                  ? NULL
                                  : transform_of(profile, format, format,
                                                 format == TYPE_RGBA_16 ? cmsFLAGS_NOOPTIMIZE : 0);
    if (!transform)
        return;
    cmsDoTransform(transform, image->pixels, (void *)image->pixels,
                   (cmsUInt32Number)image->width * (cmsUInt32Number)image->height);
    cmsDeleteTransform(transform);
}

void fxb_inks_to_srgb(struct fxb_bytes profile, uint8_t *pixels, size_t count)
{
    cmsHTRANSFORM transform = transform_of(profile, TYPE_CMYK_8_REV, TYPE_RGBA_8, 0);
    if (transform)
        cmsDoTransform(transform, pixels, pixels, (cmsUInt32Number)count);
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        for (int c = 0; !transform && c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
    if (transform)
        cmsDeleteTransform(transform);
}

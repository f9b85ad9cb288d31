# shellcheck shell=bash
# How each of Debian 12's source packages is built as a static library for Windows. A recipe runs in
# the unpacked source, and installs into $FXBAKE_PREFIX.

# In the order of building.
# shellcheck disable=SC2034
libraries=(zlib libdeflate libisal libjpeg-turbo libwebp giflib libspng lcms2 libexif imath openexr
    astc-encoder libstb cjson xxhash muparser libyaml tre cglm libepoxy freetype harfbuzz fribidi
    x264 x265 libvpx libogg libtheora dav1d ffmpeg utfcpp draco assimp spirv-headers spirv-tools
    glslang spirv-cross libffi pcre2 glib2.0 libpng1.6 pixman cairo pango1.0 gdk-pixbuf libxml2 librsvg)

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
host=x86_64-w64-mingw32
jobs=$(nproc)

with_cmake() {
    cmake -G Ninja -B out --toolchain "$here/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$FXBAKE_PREFIX" -DCMAKE_INSTALL_LIBDIR:PATH=lib -DBUILD_SHARED_LIBS=OFF \
        -DBUILD_TESTING=OFF "$@"
    ninja -C out install
}

with_meson() {
    meson setup out --cross-file "$here/meson.ini" --prefix "$FXBAKE_PREFIX" --libdir lib \
        --buildtype release --default-library static --wrap-mode nodownload "$@"
    ninja -C out install
}

with_configure() {
    ./configure --prefix="$FXBAKE_PREFIX" --disable-shared --enable-static "$@"
    make -j"$jobs"
    make install
}

with_autotools() {
    autoreconf --force --install
    with_configure --host=$host CC=$host-gcc-posix "$@"
}

# by_hand LIBRARY HEADERS SOURCE... [-- FLAG...]: for a package whose own build cannot cross-compile.
by_hand() {
    local library=$1 headers=$2 sources=()
    shift 2
    while (($#)) && [[ $1 != -- ]]; do
        sources+=("$1")
        shift
    done
    mkdir out
    printf '%s\n' "${sources[@]}" |
        (cd out && xargs -P "$jobs" -I{} $host-gcc-posix -O2 -I.. -I"$FXBAKE_PREFIX/include" "${@:2}" -c ../{})
    $host-ar rcs "$FXBAKE_PREFIX/lib/lib$library.a" out/*.o
    # shellcheck disable=SC2086
    cp $headers "$FXBAKE_PREFIX/include"
}

# describe PACKAGE FLAGS [COMPILER_FLAGS]: its file for pkg-config.
describe() {
    cat >"$FXBAKE_PREFIX/lib/pkgconfig/$1.pc" <<END
Name: $1
Description: $1
Version: $(sed -E 's/.*\(([0-9]+:)?([0-9.]+).*/\2/; q' debian/changelog)
Libs: -L$FXBAKE_PREFIX/lib $2
Cflags: -I$FXBAKE_PREFIX/include ${3-}
END
}

build_zlib() {
    by_hand z "zlib.h zconf.h contrib/minizip/*zip.h contrib/minizip/ioapi.h" ./*.c \
        contrib/minizip/{ioapi,unzip,zip}.c
    describe zlib -lz
    describe minizip -lz
}

build_libdeflate() {
    by_hand deflate libdeflate.h lib/*.c lib/x86/*.c
    describe libdeflate -ldeflate
}

build_libisal() {
    make -f Makefile.unx -j"$jobs" arch=mingw host_cpu=x86_64 AS=nasm CC=$host-gcc-posix units='igzip crc' lib
    cp bin/isa-l.a "$FXBAKE_PREFIX/lib/libisal.a"
    cp -rT include "$FXBAKE_PREFIX/include/isa-l"
    describe libisal -lisal
}

build_libjpeg-turbo() { with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF; }

build_libwebp() {
    with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
}

build_giflib() { by_hand gif gif_lib.h {d,e}gif_lib.c gif{alloc,_err,_hash}.c openbsd-reallocarray.c; }

build_libspng() {
    by_hand spng spng/spng.h spng/spng.c
    describe spng '-lspng -lz' -DSPNG_STATIC
}

build_lcms2() {
    by_hand lcms2 include/lcms2.h src/*.c -- -I../include
    describe lcms2 -llcms2
}

build_libexif() { with_autotools --disable-{docs,nls}; }
build_imath() { with_cmake; }

build_openexr() {
    with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES}=OFF
    describe OpenEXR '-lOpenEXRCore-3_1 -lImath-3_1 -lz' "-I$FXBAKE_PREFIX/include/OpenEXR -I$FXBAKE_PREFIX/include/Imath"
}

build_astc-encoder() {
    by_hand astcenc Source/astcenc.h Source/astcenc_*.cpp \
        -- -DASTCENC_{NEON=0,SSE=20,AVX=0,POPCNT=0,F16C=0,DYNAMIC_LIBRARY}
}

build_libstb() { install -Dt "$FXBAKE_PREFIX/include/stb" stb_*.h; }

build_cjson() {
    with_cmake -DENABLE_CJSON_TEST=OFF -DENABLE_CUSTOM_COMPILER_FLAGS=OFF -DENABLE_LOCALES=OFF \
        -DENABLE_{PUBLIC,HIDDEN}_SYMBOLS=OFF -DCMAKE_C_FLAGS='-DCJSON_HIDE_SYMBOLS -D__USE_MINGW_ANSI_STDIO=1'
    describe libcjson -lcjson "-I$FXBAKE_PREFIX/include/cjson -DCJSON_HIDE_SYMBOLS"
}

build_xxhash() {
    by_hand xxhash xxhash.h xxhash.c
    describe libxxhash -lxxhash
}

build_muparser() {
    # Its empty DllMain would clash with libepoxy's.
    with_cmake -DENABLE_{SAMPLES,OPENMP}=OFF -DCMAKE_CXX_FLAGS=-DDllMain=muparser_main
    describe muparser '-lmuparser -lstdc++' -DMUPARSER_STATIC
}

build_libyaml() {
    with_cmake -DYAML_STATIC_LIB_NAME=yaml
    describe yaml-0.1 -lyaml -DYAML_DECLARE_STATIC
}

build_tre() { with_autotools --disable-{agrep,approx,nls,wchar,multibyte}; }
build_cglm() { with_cmake -DCGLM_STATIC=ON -DCGLM_SHARED=OFF; }
build_libepoxy() { with_meson -Dtests=false -Degl=no -Dglx=no; }
build_freetype() { with_meson -D{brotli,bzip2,harfbuzz,png}=disabled -Dzlib=system; }

build_harfbuzz() {
    $host-g++-posix -O2 -std=c++17 -fno-{rtti,exceptions} -Wa,-mbig-obj -DHAVE_FREETYPE \
        -I"$FXBAKE_PREFIX/include/freetype2" -c src/harfbuzz.cc
    $host-ar rcs "$FXBAKE_PREFIX/lib/libharfbuzz.a" harfbuzz.o
    install -Dt "$FXBAKE_PREFIX/include/harfbuzz" src/hb*.h
    describe harfbuzz '-lharfbuzz -lstdc++' "-I$FXBAKE_PREFIX/include/harfbuzz"
}

build_fribidi() { with_meson -Ddocs=false; }
build_x264() { CC=$host-gcc-posix with_configure --host=$host --cross-prefix=$host- --disable-{cli,opencl} --bit-depth=8; }

build_x265() {
    with_cmake -S source -DENABLE_{SHARED,CLI}=OFF
    describe x265 '-lx265 -lstdc++'
}

build_libvpx() {
    CROSS=$host- CC=$host-gcc-posix CXX=$host-g++-posix with_configure --target=x86_64-win64-gcc \
        --disable-{examples,tools,docs,unit-tests}
}

build_libogg() { with_cmake -DINSTALL_DOCS=OFF; }

build_libtheora() {
    # Its documents do not build.
    sed -i 's/^SUBDIRS = .*/SUBDIRS = lib include/' Makefile.in
    with_configure --host=$host CC=$host-gcc-posix --disable-{examples,spec,oggtest,vorbistest,sdltest}
}

build_dav1d() { with_meson -Denable_{tools,tests}=false; }

build_ffmpeg() {
    with_configure --target-os=mingw32 --arch=x86_64 --cross-prefix=$host- --cc=$host-gcc-posix \
        --pkg-config=pkg-config --pkg-config-flags=--static --extra-cflags="-I$FXBAKE_PREFIX/include" \
        --extra-ldflags="-L$FXBAKE_PREFIX/lib" --enable-gpl \
        --disable-{everything,autodetect,programs,doc,debug,network,avdevice,avfilter,postproc,swresample} \
        --enable-{w32threads,zlib,libx264,libx265,libvpx,libtheora,libdav1d} --enable-protocol=file \
        --enable-encoder=libx264,libx265,libvpx_vp8,libvpx_vp9,prores_ks,libtheora \
        --enable-muxer=mp4,mov,webm,ogg --enable-demuxer=mov,matroska,ogg,avi \
        --enable-parser=h264,hevc,vp8,vp9,av1,vp3,mpeg4video --enable-bsf=vp9_superframe \
        --enable-decoder=h264,hevc,libvpx_vp8,libvpx_vp9,libdav1d,prores,theora,mpeg4,mjpeg,png,qtrle \
        --enable-decoder=dnxhd,ffv1,huffyuv,utvideo,rawvideo
}

build_utfcpp() { cp -r source/utf8* "$FXBAKE_PREFIX/include"; }

# assimp brings Draco's sources, but Debian has it link to a library.
build_draco() { with_cmake -DDRACO_GLTF_BITSTREAM=ON -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG'; }

build_assimp() {
    with_cmake -DASSIMP_{BUILD_{TESTS,ZLIB,ALL_IMPORTERS_BY_DEFAULT},WARNINGS_AS_ERRORS}=OFF \
        -DASSIMP_NO_EXPORT=ON -DASSIMP_BUILD_{GLTF,OBJ,FBX,X,COLLADA,3DS,PLY,STL}_IMPORTER=ON \
        -DCMAKE_CXX_FLAGS="-I$FXBAKE_PREFIX/include -DASSIMP_ENABLE_DRACO" -DCMAKE_C_FLAGS="-I$FXBAKE_PREFIX/include"
    describe assimp '-lassimp -ldraco -lz -lstdc++'
}

# glslang builds these two, without which it cannot make legal SPIR-V of all HLSL.
build_spirv-headers() { mkdir -p "$FXBAKE_PREFIX/src" && cp -rT . "$FXBAKE_PREFIX/src/spirv-headers"; }
build_spirv-tools() { cp -rT . "$FXBAKE_PREFIX/src/spirv-tools"; }

build_glslang() {
    ln -s "$FXBAKE_PREFIX/src/spirv-tools" External
    cmake -G Ninja -B out --toolchain "$here/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release \
        -DENABLE_{SPVREMAPPER,CTEST}=OFF -DSPIRV_{WERROR=OFF,SKIP_EXECUTABLES=ON} \
        -DSPIRV-Headers_SOURCE_DIR="$FXBAKE_PREFIX/src/spirv-headers" -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG'
    ninja -C out glslangValidator
    install -Dt "$FXBAKE_PREFIX/bin" out/StandAlone/glslangValidator.exe
}

build_spirv-cross() {
    with_cmake -DSPIRV_CROSS_ENABLE_{TESTS,C_API}=OFF -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG'
}

# The rest are librsvg and what it needs.
build_libffi() {
    with_autotools --disable-{docs,multi-os-directory}
    describe libffi -lffi
}

build_pcre2() { with_cmake -DPCRE2_BUILD_{TESTS,PCRE2GREP}=OFF; }

build_glib2.0() {
    # No message is translated, so this stands in for gettext.
    printf '#define %s\n' 'gettext(text) (text)' 'dgettext(domain, text) (text)' \
        'dcgettext(domain, text, category) (text)' 'ngettext(one, many, n) ((n) == 1 ? (one) : (many))' \
        'dngettext(domain, one, many, n) ngettext(one, many, n)' 'textdomain(domain) "messages"' \
        'bindtextdomain(domain, folder) ""' 'bind_textdomain_codeset(domain, codeset) ""' 'LC_MESSAGES LC_ALL' \
        >"$FXBAKE_PREFIX/include/libintl.h"
    sed -i "s/subproject('proxy-libintl').*/declare_dependency()/" meson.build
    with_meson -Dtests=false -Dnls=disabled -Dc_args="-I$FXBAKE_PREFIX/include" -Doptimization=1
}

build_libpng1.6() { with_cmake -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF; }
build_pixman() { with_meson -D{tests,gtk,libpng,openmp}=disabled; }

build_cairo() {
    # libtool takes only one list of exports, and Windows has its own.
    patch --reverse -p1 <debian/patches/03_export-symbols.patch
    GTKDOCIZE=true autoreconf --force --install
    ./configure --host=$host --prefix="$FXBAKE_PREFIX" --disable-{shared,ft,fc,xlib,xcb,script,pthread} \
        CC=$host-gcc-posix CPPFLAGS="-DCAIRO_WIN32_STATIC_BUILD -I$FXBAKE_PREFIX/include" \
        CFLAGS='-O2 -Wp,-U_FORTIFY_SOURCE' LDFLAGS="-L$FXBAKE_PREFIX/lib" PKG_CONFIG='pkg-config --static'
    make -j"$jobs" -C src install
    make -j"$jobs" -C util/cairo-gobject install
    sed -i '/^Cflags:/s/$/ -DCAIRO_WIN32_STATIC_BUILD/' "$FXBAKE_PREFIX/lib/pkgconfig/cairo.pc"
}

build_pango1.0() {
    sed -i "/^subdir('\(utils\|examples\|tests\|tools\)')/d" meson.build
    with_meson -D{fontconfig,freetype,xft,libthai,introspection}=disabled -Dprefer_static=true
    sed -i '/^Libs:/s/$/ -ldwrite/' "$FXBAKE_PREFIX/lib/pkgconfig/pangowin32.pc"
}

build_gdk-pixbuf() {
    with_meson -D{tests,man,gio_sniffing,installed_tests}=false -D{tiff,introspection}=disabled \
        -Dbuiltin_loaders=all -Dprefer_static=true
}

build_libxml2() {
    with_cmake -DLIBXML2_WITH_{ICONV,LZMA,ZLIB,PYTHON,FTP,HTTP,MODULES,PROGRAMS,TESTS,CATALOG}=OFF
}

build_librsvg() {
    local target=x86_64-pc-windows-gnu
    install -D cargo-vendor-config .cargo/config
    # Debian empties these crates. The one user of the last has a portable way to wait.
    mkdir -p vendor/{js,web,windows}-sys/src
    touch vendor/{js,web,windows}-sys/src/lib.rs
    sed -i 's|windows/mod.rs|generic.rs|' vendor/parking_lot_core/src/thread_parker/mod.rs
    echo '{"files": {}}' | tee vendor/*/.cargo-checksum.json
    sed -i '/^checksum =/d' Cargo.lock
    # Debian's compiler, since the standard library for Windows is Debian's.
    PATH=/usr/bin CARGO_HOME=$PWD/.home PKG_CONFIG_ALLOW_CROSS=1 CARGO_PROFILE_RELEASE_LTO=off \
        CARGO_PROFILE_RELEASE_OPT_LEVEL=2 WINAPI_NO_BUNDLED_LIBRARIES=1 \
        cargo build --offline --release --lib --target $target
    cp target/$target/release/liblibrsvg.a "$FXBAKE_PREFIX/lib/librsvg-2.a"
    # Rust expects GLib in a DLL, and so reads this variable through a pointer.
    echo 'extern char g_param_spec_types[]; void *__imp_g_param_spec_types = g_param_spec_types;' |
        $host-gcc-posix -xc -c - -o import.o
    $host-ar rs "$FXBAKE_PREFIX/lib/librsvg-2.a" import.o
    install -Dt "$FXBAKE_PREFIX/include/librsvg" include/librsvg/rsvg{,-cairo,-features,-version}.h
    describe librsvg-2.0 '-lrsvg-2 -luserenv -lbcrypt'
    echo 'Requires: pangocairo cairo-gobject gdk-pixbuf-2.0 gio-2.0 libxml-2.0 freetype2' \
        >>"$FXBAKE_PREFIX/lib/pkgconfig/librsvg-2.0.pc"
}

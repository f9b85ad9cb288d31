/* bench_plain SHADER WIDTH HEIGHT FRAMES THREADS
 *
 * The least that a baker can do, sharing no code with ours: a bare EGL context, and a draw and a
 * glReadPixels for each frame. With THREADS above 0 they write f_NNNN.png through stock stb. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <pthread.h>
#ifndef __clang_analyzer__ /* it is not ours to analyse */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

static int width, height, frames, next_frame;
static EGLDisplay display;
static EGLContext context;
static GLint time_uniform;
static pthread_mutex_t context_lock = PTHREAD_MUTEX_INITIALIZER;

static void need(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "cannot %s\n", what);
        exit(1);
    }
}

static void make_current(EGLContext wanted)
{
    need(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, wanted), "use the context");
}

static void open_context(void)
{
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    eglQueryDevicesEXT(16, devices, &count);
    for (int i = 0; i < count && !context; i++) {
        display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (eglInitialize(display, NULL, NULL))
            context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                       (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
    }
    need(context, "open a context");
    make_current(context);

    GLuint target, framebuffer;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glViewport(0, 0, width, height);
    glDisable(GL_DITHER);
}

static void attach(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void use_shader(const char *path)
{
    static char source[1 << 16];
    FILE *file = fopen(path, "r");
    need(file && fread(source, 1, sizeof source - 1, file), "read the shader");
    fclose(file);
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "attribute vec4 p; void main() { gl_Position = p; }");
    attach(program, GL_FRAGMENT_SHADER, source);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "u_resolution"), (float)width, (float)height);
    time_uniform = glGetUniformLocation(program, "u_time");

    static const float triangle[] = {-1, -1, 3, -1, -1, 3};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, triangle);
    glEnableVertexAttribArray(0);
    need(glGetError() == GL_NO_ERROR, "compile the shader");
}

static void *new_picture(void)
{
    void *pixels = calloc((size_t)width * 4, (size_t)height);
    need(pixels, "allocate a frame");
    return pixels;
}

/* The number of the frame that was drawn, or -1 when none is left. */
static int draw_next(void *pixels)
{
    if (next_frame == frames)
        return -1;
    glUniform1f(time_uniform, (float)(next_frame / 30.0));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return next_frame++;
}

static void *write_frames(void *unused)
{
    void *pixels = new_picture();
    for (;;) {
        pthread_mutex_lock(&context_lock);
        make_current(context);
        const int frame = draw_next(pixels);
        make_current(EGL_NO_CONTEXT);
        pthread_mutex_unlock(&context_lock);
        if (frame < 0)
            break;
        char name[32];
        snprintf(name, sizeof name, "f_%04d.png", frame);
        need(stbi_write_png(name, width, height, 4, pixels, 0), "write a frame");
    }
    free(pixels);
    return unused;
}

int main(int argc, char **argv)
{
    need(argc == 6, "run without SHADER WIDTH HEIGHT FRAMES THREADS");
    width = atoi(argv[2]);
    height = atoi(argv[3]);
    frames = atoi(argv[4]);
    const int thread_count = atoi(argv[5]);
    pthread_t threads[256];
    need(thread_count <= 256, "start over 256 threads");
    open_context();
    use_shader(argv[1]);
    puts((const char *)glGetString(GL_RENDERER));

    if (thread_count == 0) {
        void *pixels = new_picture();
        while (draw_next(pixels) >= 0)
            continue;
        free(pixels);
    }
    make_current(EGL_NO_CONTEXT);
    stbi_flip_vertically_on_write(1);
    for (int i = 0; i < thread_count; i++)
        need(pthread_create(&threads[i], NULL, write_frames, NULL) == 0, "start a thread");
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    eglTerminate(display);
    return 0;
}

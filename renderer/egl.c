#include "renderer/egl.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glib.h>

#include "base/log.h"

enum { MAX_DEVICES = 32 };

struct Egl {
    EGLDisplay display;
    EGLConfig config;
    EGLContext root; // what the other contexts share objects with; current on no thread
    char *description;
    GLint max_texture_side;
};

static bool is_software(EGLDeviceEXT device) {
    PFNEGLQUERYDEVICESTRINGEXTPROC query = (void *)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static GlContext *enter(Egl *egl, EGLContext shared_with, Error *error) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3,
                                     EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(egl->display, egl->config, shared_with, version);
    if (context && eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return context;
    error_set(error, ERROR_INTERNAL, NULL, "cannot make an OpenGL 4.3 context: EGL error 0x%x",
              (unsigned)eglGetError());
    egl_leave(egl, context);
    return NULL;
}

GlContext *egl_enter(Egl *egl, Error *error) {
    return enter(egl, egl->root, error);
}

GlContext *egl_enter_alone(Egl *egl, Error *error) {
    return enter(egl, EGL_NO_CONTEXT, error);
}

static void release_thread(const Egl *egl) {
    eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglReleaseThread();
}

void egl_suspend(Egl *egl) {
    release_thread(egl);
}

bool egl_resume(Egl *egl, GlContext *context, Error *error) {
    eglBindAPI(EGL_OPENGL_API);
    return eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) ||
           fail(error, ERROR_INTERNAL, NULL, "cannot resume an OpenGL context: EGL error 0x%x",
                (unsigned)eglGetError());
}

void egl_leave(Egl *egl, GlContext *context) {
    if (!context)
        return;
    release_thread(egl);
    eglDestroyContext(egl->display, context);
}

// What shaders/picture.vert needs beyond the least that OpenGL 4.3 promises.
static bool can_run_shaders(void) {
    GLint buffers = 0;
    glGetIntegerv(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, &buffers);
    return buffers > 0 && GLAD_GL_ARB_gpu_shader_int64;
}

static bool start_device(Egl *egl, EGLDeviceEXT device, Error *error) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    EGLint found = 0;
    egl->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(egl->display, NULL, NULL))
        return fail(error, ERROR_INTERNAL, NULL, "cannot start EGL: error 0x%x",
                    (unsigned)eglGetError());
    eglChooseConfig(egl->display, wanted, &egl->config, 1, &found);
    egl->root = egl_enter(egl, error);
    bool able = egl->root && ((gladLoadGL(eglGetProcAddress) && can_run_shaders()) ||
                              fail(error, ERROR_INTERNAL, NULL,
                                   "OpenGL's vertex shaders lack storage buffers or int64"));
    if (!able) {
        egl_leave(egl, egl->root);
        eglTerminate(egl->display);
        return false;
    }
    egl->description =
        g_strdup_printf("%s, OpenGL %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &egl->max_texture_side);
    release_thread(egl);
    return true;
}

Egl *egl_open(bool software, Error *error) {
    // Nothing is rasterised, so llvmpipe need not start threads for that.
    g_setenv("LP_NUM_THREADS", "0", false);

    PFNEGLQUERYDEVICESEXTPROC query_devices = (void *)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (query_devices)
        query_devices(MAX_DEVICES, devices, &count);

    Egl *egl = g_new0(Egl, 1);
    error_set(error, ERROR_INTERNAL, NULL,
              "EGL has no device to draw with: install libegl-mesa0 and libgl1-mesa-dri");
    for (int last_resort = software; last_resort <= 1; last_resort++)
        for (int i = 0; i < count; i++) {
            if (is_software(devices[i]) != last_resort)
                continue;
            if (start_device(egl, devices[i], error))
                return egl;
            if (!last_resort)
                log_write(LOG_WARNING, "a GPU is passed over: %s", error->detail);
        }
    g_free(egl);
    return NULL;
}

void egl_close(Egl *egl) {
    if (!egl)
        return;
    // The display is the whole process's, and stays: ending it unloads the driver, which leaks.
    eglDestroyContext(egl->display, egl->root);
    eglReleaseThread();
    g_free(egl->description);
    g_free(egl);
}

const char *egl_describe(const Egl *egl) {
    return egl->description;
}

int egl_max_texture_side(const Egl *egl) {
    return egl->max_texture_side;
}

bool gl_check(const char *doing, Error *error) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return fail(error, ERROR_BUSY, NULL, "OpenGL ran out of memory while %s", doing);
    if (code != GL_NO_ERROR)
        return fail(error, ERROR_INTERNAL, NULL, "OpenGL error 0x%x while %s", code, doing);
    return true;
}

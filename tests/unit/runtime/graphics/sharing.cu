// OpenGL's buffers and images, changed by kernels: every format and target, the context's state, and misuse.
#define GL_GLEXT_PROTOTYPES
#include "../programs/expect.h"

#include <cudaGL.h>
#include <cuda_gl_interop.h>

#include <GL/freeglut.h>
#include <vector>

typedef std::vector<unsigned char> Bytes;

// Small bytes make ordinary numbers in every format.
static Bytes some_bytes(size_t count, unsigned seed)
{
    Bytes bytes(count);
    for (unsigned char &byte : bytes)
        byte = 8 + ((seed = seed * 1103515245 + 12345) >> 16) % 48;
    return bytes;
}

static Bytes plus_one(Bytes bytes)
{
    for (unsigned char &byte : bytes)
        byte++;
    return bytes;
}

__global__ void increment(unsigned char *bytes) { bytes[blockIdx.x]++; }

static Bytes read_buffer(GLuint buffer, size_t size)
{
    Bytes bytes(size);
    glGetNamedBufferSubData(buffer, 0, size, bytes.data());
    return bytes;
}

static void increment_buffer(cudaGraphicsResource_t resource, cudaStream_t stream = 0)
{
    void *bytes = nullptr;
    size_t size = 0;
    OK(cudaGraphicsMapResources(1, &resource, stream));
    OK(cudaGraphicsResourceGetMappedPointer(&bytes, &size, resource));
    increment<<<size, 1, 0, stream>>>((unsigned char *)bytes);
    OK(cudaGraphicsUnmapResources(1, &resource, stream));
}

static void test_buffers()
{
    Bytes small = some_bytes(37, 1), large = some_bytes(301, 2);
    GLuint buffers[2];
    cudaGraphicsResource_t resources[2];
    cudaStream_t stream;
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    glCreateBuffers(2, buffers);
    glNamedBufferData(buffers[0], small.size(), small.data(), GL_DYNAMIC_DRAW);
    glNamedBufferStorage(buffers[1], small.size(), small.data(), 0);
    for (int i = 0; i < 2; i++) {
        OK(cudaGraphicsGLRegisterBuffer(&resources[i], buffers[i], i ? cudaGraphicsRegisterFlagsWriteDiscard : 0));
        increment_buffer(resources[i], i ? stream : 0);
        EXPECT(read_buffer(buffers[i], small.size()) == plus_one(small));
    }
    glNamedBufferData(buffers[0], large.size(), large.data(), GL_DYNAMIC_DRAW);
    increment_buffer(resources[0]);
    EXPECT(read_buffer(buffers[0], large.size()) == plus_one(large));

    cudaArray_t array;
    cudaGraphicsResource_t twice[] = {resources[0], resources[0]}, unused;
    EXPECT(cudaGraphicsMapResources(2, twice) == cudaErrorInvalidResourceHandle);
    EXPECT(cudaGraphicsUnmapResources(1, resources) == cudaErrorNotMapped);
    OK(cudaGraphicsMapResources(2, resources));
    EXPECT(cudaGraphicsMapResources(1, resources) == cudaErrorAlreadyMapped);
    EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resources[0], 0, 0) == cudaErrorNotMappedAsArray);
    EXPECT(cudaGraphicsGLRegisterBuffer(&unused, 999, 0) == cudaErrorInvalidValue);
    EXPECT(cudaGraphicsGLRegisterImage(&unused, 999, GL_TEXTURE_2D, 0) == cudaErrorInvalidValue);
    OK(cudaGraphicsUnregisterResource(resources[0]));
    OK(cudaGraphicsUnregisterResource(resources[1]));
    EXPECT(cudaGraphicsUnregisterResource(resources[1]) == cudaErrorInvalidResourceHandle);

    void *bytes = nullptr;
    OK(cudaGLRegisterBufferObject(buffers[0]));
    OK(cudaGLMapBufferObject(&bytes, buffers[0]));
    increment<<<large.size(), 1>>>((unsigned char *)bytes);
    OK(cudaGLUnmapBufferObject(buffers[0]));
    EXPECT(read_buffer(buffers[0], large.size()) == plus_one(plus_one(large)));
    OK(cudaDeviceReset());
    EXPECT(cudaGLUnregisterBufferObject(buffers[0]) == cudaErrorInvalidResourceHandle);

    CUgraphicsResource resource;
    CUdeviceptr address = 0;
    OK(cudaFree(nullptr));
    EXPECT(!cuInit(0) && !cuGraphicsGLRegisterBuffer(&resource, buffers[0], 0) && !cuGraphicsMapResources(1, &resource, 0));
    EXPECT(!cuGraphicsResourceGetMappedPointer(&address, nullptr, resource) && !cuMemsetD8(address, 5, 3));
    EXPECT(!cuGraphicsUnmapResources(1, &resource, 0) && !cuGraphicsUnregisterResource(resource));
    EXPECT(read_buffer(buffers[0], 3) == Bytes(3, 5));
}

// Checks that a mapped array of one slice holds `bytes`, and adds one to each.
static void increment_array(cudaArray_t array, const Bytes &bytes)
{
    Bytes found(bytes.size());
    OK(cudaMemcpyFromArray(found.data(), array, 0, 0, found.size(), cudaMemcpyDeviceToHost));
    EXPECT(found == bytes);
    OK(cudaMemcpyToArray(array, 0, 0, plus_one(found).data(), found.size(), cudaMemcpyHostToDevice));
}

struct Format {
    GLenum internal, layout, type;
    int channels, bits;
};

static void test_format(Format format)
{
    Bytes bytes = some_bytes(5 * 3 * format.channels * format.bits / 8, format.internal), found(bytes.size());
    GLuint texture;
    cudaGraphicsResource_t resource;
    cudaArray_t array = nullptr;
    cudaChannelFormatDesc channels = {};
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format.internal, 5, 3, 0, format.layout, format.type, bytes.data());
    OK(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, 0));
    OK(cudaGraphicsMapResources(1, &resource));
    OK(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    OK(cudaGetChannelDesc(&channels, array));
    EXPECT(channels.x == format.bits && channels.x + channels.y + channels.z + channels.w == format.channels * format.bits);
    increment_array(array, bytes);
    OK(cudaGraphicsUnmapResources(1, &resource));
    glGetTexImage(GL_TEXTURE_2D, 0, format.layout, format.type, found.data());
    EXPECT(found == plus_one(bytes));
    OK(cudaGraphicsUnregisterResource(resource));
}

#define FORMATS(unsized, stem, middle, floats, integers, layout, integer_layout, count) \
    {unsized, layout, GL_UNSIGNED_BYTE, count, 8}, {GL_##stem##8##middle, layout, GL_UNSIGNED_BYTE, count, 8}, \
    {GL_##stem##16F##floats, layout, GL_HALF_FLOAT, count, 16}, {GL_##stem##32F##floats, layout, GL_FLOAT, count, 32}, \
    {GL_##stem##8UI##integers, integer_layout, GL_UNSIGNED_BYTE, count, 8}, {GL_##stem##8I##integers, integer_layout, GL_BYTE, count, 8}, \
    {GL_##stem##16UI##integers, integer_layout, GL_UNSIGNED_SHORT, count, 16}, {GL_##stem##16I##integers, integer_layout, GL_SHORT, count, 16}, \
    {GL_##stem##32UI##integers, integer_layout, GL_UNSIGNED_INT, count, 32}, {GL_##stem##32I##integers, integer_layout, GL_INT, count, 32}, \
    {GL_##stem##16##middle, layout, GL_UNSIGNED_SHORT, count, 16}
#define GL_LUMINANCE_ALPHA8 GL_LUMINANCE8_ALPHA8
#define GL_LUMINANCE_ALPHA16 GL_LUMINANCE16_ALPHA16

static const Format formats[] = {
    FORMATS(GL_RED, R, , , , GL_RED, GL_RED_INTEGER, 1),
    FORMATS(GL_RG, RG, , , , GL_RG, GL_RG_INTEGER, 2),
    FORMATS(GL_RGBA, RGBA, , , , GL_RGBA, GL_RGBA_INTEGER, 4),
    FORMATS(GL_ALPHA, ALPHA, , _ARB, _EXT, GL_ALPHA, GL_ALPHA_INTEGER, 1),
    FORMATS(GL_LUMINANCE, LUMINANCE, , _ARB, _EXT, GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT, 1),
    FORMATS(GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA, , _ARB, _EXT, GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT, 2),
    FORMATS(GL_INTENSITY, INTENSITY, , _ARB, _EXT, GL_RED, GL_RED_INTEGER, 1)};

// The last layer of the second level is changed, while the program has odd settings for its own transfers.
static void test_layers(GLenum target, int layers)
{
    Bytes bytes = some_bytes(3 * 3 * layers, target), last(bytes.end() - 9, bytes.end()), found(bytes.size());
    GLuint texture, buffer;
    GLint row_length = 0, bound = 0;
    cudaGraphicsResource_t resource;
    cudaArray_t array = nullptr;
    glCreateTextures(target, 1, &texture);
    if (target == GL_TEXTURE_CUBE_MAP)
        glTextureStorage2D(texture, 2, GL_R8, 7, 7);
    else
        glTextureStorage3D(texture, 2, GL_R8, 7, 7, layers);
    glTextureSubImage3D(texture, 1, 0, 0, 0, 3, 3, layers, GL_RED, GL_UNSIGNED_BYTE, bytes.data());
    glCreateBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, 50);
    OK(cudaGraphicsGLRegisterImage(&resource, texture, target, 0));
    OK(cudaGraphicsMapResources(1, &resource));
    EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resource, layers, 1) == cudaErrorInvalidValue);
    EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 2) == cudaErrorInvalidValue);
    OK(cudaGraphicsSubResourceGetMappedArray(&array, resource, layers - 1, 1));
    increment_array(array, last);
    OK(cudaGraphicsUnmapResources(1, &resource));
    OK(cudaGraphicsUnregisterResource(resource));
    glGetIntegerv(GL_PACK_ROW_LENGTH, &row_length);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &bound);
    EXPECT(row_length == 50 && bound == (GLint)buffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glGetTextureImage(texture, 1, GL_RED, GL_UNSIGNED_BYTE, found.size(), found.data());
    for (int i = 1; i <= 9; i++)
        bytes.end()[-i]++;
    EXPECT(found == bytes);
}

__global__ void increment_volume(cudaSurfaceObject_t volume)
{
    unsigned char byte = surf3Dread<unsigned char>(volume, threadIdx.x, threadIdx.y, threadIdx.z);
    surf3Dwrite<unsigned char>(byte + 1, volume, threadIdx.x, threadIdx.y, threadIdx.z);
}

static void test_volume()
{
    Bytes bytes = some_bytes(5 * 3 * 2, 3), found(bytes.size());
    GLuint texture;
    cudaGraphicsResource_t resource;
    cudaResourceDesc volume = {cudaResourceTypeArray};
    cudaSurfaceObject_t surface = 0;
    glCreateTextures(GL_TEXTURE_3D, 1, &texture);
    glTextureStorage3D(texture, 1, GL_R8UI, 5, 3, 2);
    glTextureSubImage3D(texture, 0, 0, 0, 0, 5, 3, 2, GL_RED_INTEGER, GL_UNSIGNED_BYTE, bytes.data());
    EXPECT(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, 0) == cudaErrorInvalidValue);
    EXPECT(glGetError() == GL_INVALID_OPERATION);
    OK(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_3D, cudaGraphicsRegisterFlagsSurfaceLoadStore));
    OK(cudaGraphicsMapResources(1, &resource));
    OK(cudaGraphicsSubResourceGetMappedArray(&volume.res.array.array, resource, 0, 0));
    OK(cudaCreateSurfaceObject(&surface, &volume));
    increment_volume<<<1, dim3(5, 3, 2)>>>(surface);
    OK(cudaGraphicsUnmapResources(1, &resource));
    glGetTextureImage(texture, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, found.size(), found.data());
    EXPECT(found == plus_one(bytes));
}

static void test_renderbuffer(GLenum format)
{
    GLuint renderbuffer, framebuffer;
    cudaGraphicsResource_t resource;
    cudaArray_t array = nullptr;
    Bytes found(4 * 5 * 3);
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, format, 5, 3);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glClearColor(0.2f, 0.2f, 0.2f, 0.2f);
    glClear(GL_COLOR_BUFFER_BIT);
    OK(cudaGraphicsGLRegisterImage(&resource, renderbuffer, GL_RENDERBUFFER, 0));
    OK(cudaGraphicsMapResources(1, &resource));
    OK(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    increment_array(array, Bytes(found.size(), 51));
    OK(cudaGraphicsUnmapResources(1, &resource));
    glReadPixels(0, 0, 5, 3, GL_RGBA, GL_UNSIGNED_BYTE, found.data());
    EXPECT(found == Bytes(found.size(), 52));
}

int main(int count, char **arguments)
{
    cudaGraphicsResource_t resource;
    EXPECT(cudaGraphicsGLRegisterBuffer(&resource, 1, 0) == cudaErrorInvalidGraphicsContext);
    glutInit(&count, arguments);
    glutCreateWindow("sharing");
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    test_buffers();
    for (Format format : formats) {
        int before = failures;
        test_format(format);
        if (failures != before)
            printf("with the format %#x\n", format.internal);
    }
    test_layers(GL_TEXTURE_CUBE_MAP, 6);
    test_layers(GL_TEXTURE_2D_ARRAY, 4);
    EXPECT(glGetError() == GL_NO_ERROR);
    test_volume();
    test_renderbuffer(GL_RGBA8);
    test_renderbuffer(GL_RGBA);
    EXPECT(glGetError() == GL_NO_ERROR);
    return failures != 0;
}

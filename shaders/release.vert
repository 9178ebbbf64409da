// Run with no texture bound, so that the driver lets go of the last one that it sampled.

uniform usampler2DArray cubemap;

void main() {
    gl_Position = vec4(texelFetch(cubemap, ivec3(0), 0));
}

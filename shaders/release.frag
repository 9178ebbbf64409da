// Drawn with no texture bound, so that the driver lets go of the last one that it sampled.

uniform usampler2DArray cubemap;

out uvec4 fragment;

void main() {
    fragment = texelFetch(cubemap, ivec3(0), 0);
}

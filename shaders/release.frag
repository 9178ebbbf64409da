// Drawn with no texture bound, so that the driver lets go of the last one that it sampled.

uniform usampler2DArray u_cubemap;

out uvec4 fragment;

void main() {
    fragment = texelFetch(u_cubemap, ivec3(0), 0);
}

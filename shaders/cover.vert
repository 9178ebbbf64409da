// One triangle over half of the viewport. It hands the frame on as a varying, because llvmpipe's
// fragment shaders spend some twenty instructions on each number that they read from a uniform.

layout(std140) uniform FrameBlock {
    Frame given_frame;
};

flat out Frame frame;

void main() {
    frame = given_frame;
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);
}

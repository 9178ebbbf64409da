// Joins the renderer to an encoder.
#include "api/picture.h"

#include "base/clock.h"

typedef struct {
    const Request *request;
    Encoder *encoder;
    Stamp *stamp; // or NULL
    int next_row;
} Output;

static bool take_rows(void *context, void *rows, int count, Error *error) {
    Output *output = context;
    if (output->stamp)
        stamp_rows(output->stamp, rows, output->next_row, count);
    output->next_row += count;
    return encoder_write(output->encoder, rows, count, error);
}

static bool client_has_gone(void *context) {
    const Request *request = ((Output *)context)->request;
    return request->abandoned(request->connection);
}

static bool draw_frames(Call *call, const Record *record, const Chain *chain, const Order *order,
                        Output *output, Error *error) {
    const Shot *shot = &order->shot;
    Drawing drawing = {.material = order->material,
                       .view = shot->view,
                       .linear = shot->format == ENCODING_HDR,
                       .max_detail = call->grant.max_detail,
                       .sink = take_rows,
                       .abandoned = client_has_gone,
                       .context = output};
    // These formats drop alpha, which would leave a jagged outline. So the background is opaque.
    if (shot->format == ENCODING_JPEG || shot->format == ENCODING_HDR)
        drawing.view.background[3] = 1;
    DrawTimes times = {0};
    bool drawn = true;
    for (int frame = 0; drawn && frame < shot->frames; frame++) {
        drawing.view.yaw = shot->view.yaw + 360.0 * frame / shot->frames;
        output->next_row = 0;
        drawn = library_draw(call->api->library, record, chain, &drawing, &times, error);
    }
    double *seconds = call->times.seconds;
    seconds[STAGE_QUEUE] += times.queue;
    seconds[STAGE_LOAD] += times.load;
    seconds[STAGE_DRAW] += times.draw;
    seconds[STAGE_ENCODE] += times.sink;
    return drawn;
}

static bool finish(Call *call, Encoder *encoder, Encoding encoding, Error *error) {
    Reply *reply = &call->reply;
    double start = clock_now();
    if (!encoder_finish(encoder, &reply->body, error))
        return false;
    call->times.seconds[STAGE_ENCODE] += clock_now() - start;
    reply->status = 200;
    reply_header(reply, "Content-Type", "%s", encoding_media_type(encoding));
    return true;
}

bool picture_make(Call *call, const Record *record, const Chain *chain, const Order *order,
                  Error *error) {
    const Shot *shot = &order->shot;
    const Watermark *mark = call->has_key ? call->api->watermark : NULL;
    EncodeOptions options = {.encoding = shot->format,
                             .width = shot->view.width,
                             .height = shot->view.height,
                             .alpha = view_has_alpha(&shot->view),
                             .quality = shot->quality,
                             .frames = shot->frames,
                             .duration = shot->duration};
    Output output = {.request = call->request};
    Reservation *memory = &call->reply.memory;
    bool made = library_reserve(call->api->library, encoder_peak_bytes(&options), memory, error) &&
                (!mark || (output.stamp = stamp_new(mark, options.width, options.height, error))) &&
                (output.encoder = encoder_open(&options, error)) &&
                draw_frames(call, record, chain, order, &output, error) &&
                finish(call, output.encoder, options.encoding, error);
    encoder_close(output.encoder);
    stamp_free(output.stamp);
    reservation_shrink(memory, call->reply.body.size);
    return made;
}

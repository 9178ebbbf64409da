// skybox check: what a buyer's engine, which corrects nothing, would show wrongly.
#include "client/commands.h"
#include "client/commands/conventions.h"
#include "client/loan.h"
#include "client/sources.h"
#include "client/terminal.h"

static int count_of(const cJSON *sky, const char *list) {
    return cJSON_GetArraySize(json_get(sky, list));
}

static bool is_sound(const cJSON *sky) {
    return !is_refusal(sky) && count_of(sky, "corrections") + count_of(sky, "broken_seams") == 0;
}

// "up (top.jpg)", or only "up" where one file holds all faces.
static char *face_label(const cJSON *sky, const cJSON *face) {
    const char *name = cJSON_IsString(face) ? face->valuestring : "";
    const char *file = json_get_text(json_get(json_get(sky, "faces"), name), "file");
    return file && count_of(sky, "files") > 1 ? g_strdup_printf("%s (%s)", name, file)
                                              : g_strdup(name);
}

// Whether a correction did more than put a face in its place.
static bool was_repaired(const cJSON *sky) {
    const cJSON *correction;
    cJSON_ArrayForEach (correction, json_get(sky, "corrections")) {
        if (!cJSON_IsString(correction) ||
            !g_regex_match_simple("^(moved|turned|kept) ", correction->valuestring, 0, 0))
            return true;
    }
    return false;
}

static const char *headline(const cJSON *sky, const Convention *followed) {
    if (is_sound(sky))
        return "nothing is wrong";
    return followed && count_of(sky, "broken_seams") == 0 ? "right in some engines only"
                                                          : "needs mending";
}

static void say_engines(const Convention *followed) {
    say("  Its faces are named and turned for %s.", followed->engines);
    say("  Loaded by those names, they will not join in:");
    for (const Convention *other = conventions; other->engines; other++)
        if (other != followed)
            say("    %s", other->engines);
}

static void say_corrections(const cJSON *sky, const Convention *followed) {
    if (count_of(sky, "corrections") == 0)
        return;
    if (followed)
        say_engines(followed);
    else
        say("  An engine that takes the files as they are will show faces wrongly.");
    say("  To show it, skyboxd:");
    const cJSON *correction;
    cJSON_ArrayForEach (correction, json_get(sky, "corrections")) {
        say("    %s", cJSON_IsString(correction) ? correction->valuestring : "");
    }
}

static void say_seams(const cJSON *sky) {
    if (count_of(sky, "broken_seams") > 0)
        say("  Buyers will see a line where these faces meet, because their edges differ:");
    const cJSON *seam;
    cJSON_ArrayForEach (seam, json_get(sky, "broken_seams")) {
        g_autofree char *one = face_label(sky, cJSON_GetArrayItem(json_get(seam, "between"), 0));
        g_autofree char *other = face_label(sky, cJSON_GetArrayItem(json_get(seam, "between"), 1));
        say("    %s and %s, by %.0f of 255 levels", one, other,
            cJSON_GetNumberValue(json_get(seam, "error")));
    }
}

static void say_verdict(const char *label, const cJSON *sky) {
    if (is_refusal(sky)) {
        say("%s: cannot be shown", label);
        say("  %s", member_text(sky, "detail"));
        return;
    }
    const Convention *followed = was_repaired(sky) ? NULL : convention_of(sky);
    say("%s: %s (%s, %.0f pixels a face%s)", label, headline(sky, followed),
        member_text(sky, "layout"), cJSON_GetNumberValue(json_get(sky, "face_size")),
        cJSON_IsTrue(json_get(sky, "hdr")) ? ", HDR" : "");
    say_corrections(sky, followed);
    say_seams(sky);
}

// Without what speaks of the stored copy, which is gone.
static cJSON *verdict_to_json(const cJSON *sky) {
    static const char *const passing[] = {"id", "version", "created", "render_url"};
    cJSON *json = cJSON_Duplicate(sky, true);
    for (size_t i = 0; i < G_N_ELEMENTS(passing); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(json, passing[i]);
    cJSON_AddBoolToObject(json, "ok", is_sound(sky));
    return json;
}

// Whether all are sound.
static bool report(const Arguments *arguments, const cJSON *skies) {
    g_autoptr(cJSON) verdicts = cJSON_CreateArray();
    bool sound = true, by_name = cJSON_GetArraySize(skies) > 1 || arguments->operands->len > 1;
    for (const cJSON *sky = skies->child; sky; sky = sky->next) {
        const char *name = json_get_text(sky, "name");
        if (!arguments->json)
            say_verdict(by_name && name ? name : arguments->operands->pdata[0], sky);
        cJSON_AddItemToArray(verdicts, verdict_to_json(sky));
        sound &= is_sound(sky);
    }
    if (arguments->json)
        say_json(verdicts);
    return sound;
}

bool command_check(const Arguments *arguments, Error *error) {
    g_autoptr(GPtrArray) files = sources_gather(arguments->operands, error);
    if (!files)
        return false;
    Loan loan;
    bool sound = loan_begin(arguments, files, arguments->parameters, &loan, error) &&
                 (report(arguments, loan.skies) || fail_quietly(error));
    bool tidy = loan_end(arguments, &loan);
    return sound && (tidy || fail_quietly(error));
}

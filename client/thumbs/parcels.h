// Divides a tree into uploads. The server tells skies from previews and copies by their neighbours,
// so each folder of the tree goes whole, with all below it, unless that is too much for one job.
#pragma once

#include "client/sources.h"

typedef struct {
    char *source;     // the folder or file, for messages
    char *folder;     // where its pictures go under the output folder; no other parcel has it
    bool loose;       // it is a folder's own files, so even one sky goes below `folder`, by name
    GPtrArray *files; // SourceFiles
} Parcel;

typedef struct {
    GPtrArray *parcels;
    GPtrArray *problems; // a message for each folder that could not be read
    GHashTable *taken;   // the parcels' folders
    char *title;         // the tree's own name
} Tree;

// `path` is a folder or one file. `avoid` is a folder not to enter.
Tree tree_read(const char *path, const char *avoid);
void tree_free(Tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_free)

// A folder for each of a parcel's skies, from the names that the server gave them. Each is relative
// and stays below the output folder, and no two of a tree are alike even in letter case.
GPtrArray *tree_place_skies(const Tree *tree, const Parcel *parcel, const GPtrArray *names);

// Whether a folder that one of the parcel's skies once had is now another parcel's.
bool tree_gave_away(const Tree *tree, const Parcel *parcel, const char *folder);

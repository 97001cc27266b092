/* A path is first resolved here, to learn which allowed directory it means. The kernel then opens
 * it beneath that directory and refuses every symbolic link, so a link swapped in meanwhile, or a
 * mistake in the first step, cannot escape. */
#include "tools/rccerun/sandbox.h"

#include "tools/rccerun/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_LINKS = 40, PERMISSION_BITS = 0777 };

struct root {
    char *path;
    int descriptor;
};

static GArray *roots; /* the working directory first */

static void add_root(const char *path)
{
    struct root root = {.path = realpath(path, NULL)};
    if (root.path == NULL ||
        (root.descriptor = open(root.path, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
        fail("cannot use the directory %s: %s", path, g_strerror(errno));
    g_array_append_val(roots, root);
}

void sandbox_configure(const char *working_directory, const GPtrArray *allowed)
{
    roots = g_array_new(FALSE, FALSE, sizeof(struct root));
    add_root(working_directory);
    for (guint i = 0; i < allowed->len; i++)
        add_root(allowed->pdata[i]);
}

const char *sandbox_get_working_directory(void)
{
    return g_array_index(roots, struct root, 0).path;
}

/* Returns the canonical `path` relative to `directory`, or NULL if it lies outside. */
static const char *get_relative_path(const char *directory, const char *path)
{
    size_t length = g_str_equal(directory, "/") ? 0 : strlen(directory);
    if (strncmp(path, directory, length) != 0 || (path[length] != '/' && path[length] != '\0'))
        return NULL;
    const char *rest = path + length + (path[length] == '/');
    return *rest != '\0' ? rest : ".";
}

/* Returns the outermost root that contains `path`, so that a nested root can be renamed. */
static const struct root *find_root(const char *path)
{
    const struct root *found = NULL;
    for (guint i = 0; i < roots->len; i++) {
        const struct root *root = &g_array_index(roots, struct root, i);
        if (get_relative_path(root->path, path) != NULL &&
            (found == NULL || get_relative_path(root->path, found->path)))
            found = root;
    }
    return found;
}

static bool is_ancestor_of_root(const char *path)
{
    for (guint i = 0; i < roots->len; i++)
        if (get_relative_path(path, g_array_index(roots, struct root, i).path) != NULL)
            return true;
    return false;
}

/* A path may not leave the roots and re-enter them: success would reveal what exists outside. */
static int check_step(const char *path, bool is_last)
{
    if (find_root(path) == NULL)
        return !is_last && is_ancestor_of_root(path) ? 0 : -EACCES;
    struct stat status;
    if (is_last)
        return 0;
    if (lstat(path, &status) != 0)
        return -errno;
    return S_ISDIR(status.st_mode) ? 0 : -ENOTDIR;
}

/* Sets `resolved` to the absolute form of `path`, without dots and links. The last name need not
 * exist. */
static int resolve_path(const char *path, bool follows_last_link, GString *resolved)
{
    if (*path == '\0')
        return -ENOENT;
    g_autoptr(GString) rest = g_string_new(path);
    g_string_assign(resolved, *path == '/' ? "/" : sandbox_get_working_directory());
    for (int links = 0;;) {
        g_string_erase(rest, 0, (gssize)strspn(rest->str, "/"));
        if (rest->len == 0)
            return check_step(resolved->str, true);
        g_autofree char *name = g_strndup(rest->str, strcspn(rest->str, "/"));
        g_string_erase(rest, 0, (gssize)strlen(name));
        bool is_last = strspn(rest->str, "/") == rest->len;

        g_autofree char *next = g_canonicalize_filename(name, resolved->str);
        g_autofree char *target =
            !is_last || follows_last_link ? g_file_read_link(next, NULL) : NULL;
        if (target == NULL) {
            int result = check_step(next, is_last);
            if (result < 0)
                return result;
            g_string_assign(resolved, next);
        } else if (++links > MAX_LINKS) {
            return -ELOOP;
        } else {
            g_string_prepend(rest, target);
            if (*target == '/')
                g_string_assign(resolved, "/");
        }
    }
}

static int encode_result(long result)
{
    return result < 0 ? -errno : (int)result;
}

static int open_beneath(const struct root *root, const char *path, int flags, mode_t mode)
{
    struct open_how how = {.flags = (unsigned)flags | O_CLOEXEC,
                           .mode = (flags & O_CREAT) != 0 ? mode & PERMISSION_BITS : 0,
                           .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    return encode_result(syscall(SYS_openat2, root->descriptor, path, &how, sizeof how));
}

/* A final slash asks for a directory; the kernel knows what that means for each call. */
static char *keep_final_slash(const char *name, const char *path)
{
    return g_strconcat(name, g_str_has_suffix(path, "/") ? "/" : "", NULL);
}

int sandbox_open(const char *path, int flags, mode_t mode)
{
    g_autoptr(GString) resolved = g_string_new(NULL);
    bool follows_link = (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL) &&
                        ((flags & O_NOFOLLOW) == 0 || g_str_has_suffix(path, "/"));
    int result = resolve_path(path, follows_link, resolved);
    if (result < 0)
        return result;
    const struct root *root = find_root(resolved->str);
    g_autofree char *inside = keep_final_slash(get_relative_path(root->path, resolved->str), path);
    return open_beneath(root, inside, flags, mode);
}

/* A name in an open directory, for the calls that have no RESOLVE_BENEATH. */
typedef struct {
    int directory; /* or minus an errno */
    char *name;
} Entry;

static void close_entry(Entry *entry)
{
    if (entry->directory >= 0)
        close(entry->directory);
    g_free(entry->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entry, close_entry)

static Entry open_entry(const char *path)
{
    g_autoptr(GString) resolved = g_string_new(NULL);
    int result = resolve_path(path, false, resolved);
    if (result < 0)
        return (Entry){.directory = result};
    const struct root *root = find_root(resolved->str);
    const char *inside = get_relative_path(root->path, resolved->str);
    g_autofree char *directory = g_path_get_dirname(inside);
    g_autofree char *name = g_path_get_basename(inside);
    return (Entry){open_beneath(root, directory, O_PATH | O_DIRECTORY, 0),
                   keep_final_slash(name, path)};
}

int sandbox_make_directory(const char *path, mode_t mode)
{
    g_auto(Entry) entry = open_entry(path);
    if (entry.directory < 0)
        return entry.directory;
    return encode_result(mkdirat(entry.directory, entry.name, mode & PERMISSION_BITS));
}

int sandbox_remove(const char *path, int unlinkat_flags)
{
    g_auto(Entry) entry = open_entry(path);
    if (entry.directory < 0)
        return entry.directory;
    return encode_result(unlinkat(entry.directory, entry.name, unlinkat_flags));
}

int sandbox_rename(const char *from, const char *to)
{
    g_auto(Entry) source = open_entry(from);
    g_auto(Entry) target = open_entry(to);
    if (source.directory < 0 || target.directory < 0)
        return source.directory < 0 ? source.directory : target.directory;
    return encode_result(renameat(source.directory, source.name, target.directory, target.name));
}

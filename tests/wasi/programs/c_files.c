// `c_files SEED STEPS PREFIX`: random file operations through libc and stdio, a line for each. Paths begin with PREFIX.
// What `chance/mod.rs` leaves out is left out here too.

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COUNT(items) (sizeof(items) / sizeof *(items))
#define PICK(items) (items)[below(COUNT(items))]
// Prints the call, makes it, and yields its result.
#define SHOW(call, ...) (printf(__VA_ARGS__), errno = 0, show(call))

enum { SLOTS = 4, PATH_ROOM = 64, LONG_AGO = 1000000000, PLAIN_NAMES = 16 };

// The first PLAIN_NAMES are not links, and so may be moved.
static const char *const NAMES[] = {"a",   "a",   "b",   "c",      "d",    "d",    "e",    "d/a",      "d/c", "d/d",
                                    "e/a", "e/d", "c/a", "to-d/c", "d/d/b", "d/../b", "to-a", "to-c", "to-d", "loop"};
static const char *const ENDINGS[] = {"", "", "", "", "", "", "", "", "", "", "", "", "/", "/", "/.", "/.."};
static const char *const MODES[] = {"r", "r+", "w", "w+", "a", "a+", "wx"};
static const int ACCESS[] = {O_RDONLY, O_WRONLY, O_RDWR, O_RDWR};
static const int WHENCE[] = {SEEK_SET, SEEK_CUR, SEEK_END};
static const int SIZES[] = {1, 8, 40, 40, 300, 3000, 9000};

static uint64_t state;
static const char *prefix;
static unsigned char buffer[9000];

static int below(int limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

static void choose_path(char *path, int names) {
    const char *name = NAMES[below(names)];
    snprintf(path, PATH_ROOM, "%s%s%s", prefix, name, PICK(ENDINGS));
}

static char *without(const char *ending, char *path) {
    char *end = path + strlen(path) - strlen(ending);
    if (end > path && strcmp(end, ending) == 0) *end = 0;
    return path;
}

// Fills that much of the buffer, and returns the length.
static int choose_bytes(void) {
    int length = below(PICK(SIZES)), first = below(251);
    for (int index = 0; index < length; index++) buffer[index] = (first + index) % 251;
    return length;
}

static long long show(long long result) {
    int error = result < 0 ? errno : 0;
    printf(" -> %lld errno=%d\n", result, error);
    return result;
}

static void show_bytes(long long length) {
    uint32_t sum = 0;
    for (int index = 0; index < length; index++) sum = sum * 31 + buffer[index];
    if (length > 0) printf("  %08x\n", sum);
}

static void show_status(long long result, const struct stat *found) {
    if (result < 0) return;
    long long modified = found->st_mtim.tv_sec < LONG_AGO ? found->st_mtim.tv_sec : -1;
    long long size = S_ISDIR(found->st_mode) ? 0 : found->st_size;
    printf("  type=%o size=%lld %lld\n", found->st_mode & S_IFMT, size, modified);
}

static int keeps_time(int result, const struct stat *found) {
    return result == 0 && (!S_ISREG(found->st_mode) || found->st_nlink == 0);
}

static int list(const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int index = 0; index < count; index++) {
        printf(" %s:%d", entries[index]->d_name, entries[index]->d_type);
        free(entries[index]);
    }
    if (count > 0) free(entries);
    return count;
}

// Nothing else touches the file meanwhile, because how far stdio reads ahead depends on the host.
static void use_stream(const char *path) {
    const char *mode = PICK(MODES);
    FILE *stream;
    if (SHOW((stream = fopen(path, mode)) ? 0 : -1, "fopen %s %s", path, mode) < 0) return;
    for (int steps = below(5); steps > 0; steps--) {
        int length = choose_bytes(), step = below(60) - 20, whence = PICK(WHENCE);
        switch (below(3)) {
        case 0: show_bytes(SHOW(fread(buffer, 1, length, stream), "fread %d", length)); break;
        case 1: SHOW(fwrite(buffer, 1, length, stream), "fwrite %d", length); break;
        default: SHOW(fprintf(stream, "%d lines\n", length), "fprintf");
        }
        printf("  end=%d error=%d\n", feof(stream), ferror(stream));
        // C asks for a seek that succeeds between reading and writing.
        if (SHOW(fseek(stream, step, whence), "fseek %d %d", step, whence) < 0) rewind(stream);
        SHOW(ftell(stream), "ftell");
    }
    SHOW(fclose(stream), "fclose");
}

static void use_path(void) {
    char path[PATH_ROOM], source[PATH_ROOM];
    choose_path(path, COUNT(NAMES));
    choose_path(source, PLAIN_NAMES);
    struct stat found;
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = below(LONG_AGO)}};
    int size = below(PICK(SIZES));
    switch (below(18)) {
    case 0 ... 2:
        if (strlen(without("/", source)) > strlen(prefix) + 1) without("/", path);
        SHOW(rename(source, path), "rename %s %s", source, path);
        break;
    case 3 ... 4: SHOW(mkdir(path, 0777), "mkdir %s", path); break;
    case 5: SHOW(rmdir(without("/", path)), "rmdir %s", path); break;
    case 6: SHOW(unlink(path), "unlink %s", path); break;
    case 7: SHOW(remove(without("/", path)), "remove %s", path); break;
    case 8: show_status(SHOW(stat(path, &found), "stat %s", path), &found); break;
    case 9: show_status(SHOW(lstat(without("/", without("/.", path)), &found), "lstat %s", path), &found); break;
    case 10: SHOW(access(path, R_OK | W_OK), "access %s", path); break;
    case 11: SHOW(truncate(path, size), "truncate %s %d", path, size); break;
    case 12:
        SHOW(keeps_time(stat(path, &found), &found) ?: utimensat(AT_FDCWD, path, times, 0), "times %s", path);
        break;
    case 13: show_bytes(SHOW(readlink(path, (char *)buffer, PATH_ROOM), "readlink %s", path)); break;
    case 14: SHOW(list(path), "scandir %s", path); break;
    default: use_stream(path);
    }
}

static void use_descriptor(int slot, int fd) {
    struct stat found;
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = below(LONG_AGO)}};
    int length = choose_bytes(), size = below(PICK(SIZES)), whence = PICK(WHENCE), flags = below(2) ? O_APPEND : 0;
    printf("#%d ", slot);
    switch (below(14)) {
    case 0 ... 1: show_bytes(SHOW(read(fd, buffer, length), "read %d", length)); break;
    case 2: show_bytes(SHOW(pread(fd, buffer, length, size), "pread %d at %d", length, size)); break;
    case 3 ... 5: SHOW(write(fd, buffer, length), "write %d", length); break;
    case 6: SHOW(pwrite(fd, buffer, length, size), "pwrite %d at %d", length, size); break;
    case 7: SHOW(lseek(fd, size - 10, whence), "lseek %d %d", size - 10, whence); break;
    case 8: SHOW(ftruncate(fd, size), "ftruncate %d", size); break;
    case 9: SHOW(keeps_time(fstat(fd, &found), &found) ?: futimens(fd, times), "times"); break;
    case 10: SHOW(fcntl(fd, F_SETFL, flags), "set flags %d", flags); break;
    case 11: SHOW(fcntl(fd, F_GETFL), "get flags"); break;
    case 12: SHOW(isatty(fd), "isatty"); break;
    default: show_status(SHOW(fstat(fd, &found), "fstat"), &found);
    }
}

static void reopen(int slot, int *fd) {
    static const int OPTIONS[] = {O_CREAT, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_DIRECTORY, O_NOFOLLOW};
    char path[PATH_ROOM];
    choose_path(path, COUNT(NAMES));
    int flags = PICK(ACCESS);
    for (int count = below(4); count > 0; count--) flags |= PICK(OPTIONS);
    if (*fd >= 0) SHOW(close(*fd), "close #%d", slot);
    SHOW((*fd = open(path, flags, 0666)) < 0 ? -1 : 0, "open #%d %s %x", slot, path, flags);
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    state = strtoull(arguments[1], NULL, 10);
    prefix = arguments[3];
    int fds[SLOTS] = {-1, -1, -1, -1};
    for (int steps = atoi(arguments[2]); steps > 0; steps--) {
        int slot = below(SLOTS), choice = below(20);
        if (choice < 8) use_path();
        else if (choice == 8 || (choice < 18 && fds[slot] >= 0)) use_descriptor(slot, fds[slot]);
        else reopen(slot, &fds[slot]);
    }
    return 0;
}

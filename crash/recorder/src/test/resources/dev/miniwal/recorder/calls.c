/* Makes system calls that no shell can. Usage: calls DIRECTORY CASE */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static struct iovec parts[] = {{"ab", 2}, {"", 0}, {"cde", 3}};

static int make(const char *name, int flags) { return open(name, O_RDWR | O_CREAT | flags, 0644); }

static void offsets(void) {
  char two[2];
  int file = make("a", 0), twin = dup(file), other = make("a", 0);
  write(file, "123", 3);
  write(twin, "45", 2);
  if (!fork()) _exit(write(file, "6", 1) < 0);
  wait(0);
  write(fcntl(file, F_DUPFD, 20), "7", 1);
  pwrite(file, "x", 1, 100);
  write(file, "8", 1);
  read(other, two, 2);
  write(other, "y", 1);
  lseek(other, -1, SEEK_END);
  write(other, "z", 1);
}

static void flags(void) {
  int file = make("a", 0);
  write(file, "123", 3);
  pwrite(make("a", O_APPEND), "4", 1, 0);
  fcntl(file, F_SETFL, O_APPEND);
  write(file, "5", 1);
  write(make("a", O_TRUNC | O_SYNC), "6", 1);
  write(make("a", O_DSYNC), "7", 1);
  pwritev2(make("a", 0), parts, 3, -1, RWF_APPEND | RWF_DSYNC);
}

static void partial(void) {
  int file = make("a", 0);
  writev(file, parts, 3);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, 8});
  writev(file, parts, 3);
  write(file, "refused", 7);
  make("a", O_EXCL | O_TRUNC);
  rename("missing", "b");
  write(open("a", O_RDONLY), "refused", 7);
}

static void names(void) {
  mkdir("d", 0755);
  int directory = open("d", O_RDONLY), file = openat(directory, "a", O_WRONLY | O_CREAT, 0644);
  chdir("d");
  rename("../d", "../e");
  renameat(directory, "a", AT_FDCWD, "b");
  write(file, "1", 1);
  link("b", "../c");
  rename("b", "../c");
  symlink("e", "../s");
  unlink("../s/b");
  fchdir(open("..", O_RDONLY));
  truncate("c", 0);
  unlinkat(AT_FDCWD, "e", AT_REMOVEDIR);
  char unnamed[32];
  file = open(".", O_TMPFILE | O_WRONLY, 0644);
  write(file, "2", 1);
  sprintf(unnamed, "/proc/self/fd/%d", file);
  linkat(AT_FDCWD, unnamed, AT_FDCWD, "t", AT_SYMLINK_FOLLOW);
}

static void space(void) {
  int file = make("a", 0), copy = make("b", 0);
  write(file, "123456", 6);
  ftruncate(file, 4);
  ftruncate(file, 10);
  fallocate(file, 0, 10, 10);
  fallocate(file, FALLOC_FL_KEEP_SIZE, 0, 100);
  fallocate(file, FALLOC_FL_KEEP_SIZE | FALLOC_FL_PUNCH_HOLE, 1, 1);
  unlink("a");
  copy_file_range(file, &(off64_t){2}, copy, &(off64_t){5}, 2, 0);
  lseek(file, 0, SEEK_SET);
  copy_file_range(file, 0, copy, 0, 3, 0);
  sendfile(copy, file, 0, 1);
}

static void syncs(void) {
  int file = make("a", 0);
  write(file, "1", 1);
  sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
  fdatasync(file);
  fsync(open(".", O_RDONLY));
  syncfs(open("/proc", O_RDONLY));
}

static void *become_shell(void *unused) {
  execl("/bin/sh", "sh", "-c", "printf 1 >&8; echo done", NULL);
  return unused;
}

static void exec(void) {
  pthread_t thread;
  dup2(make("a", 0), 8);
  pthread_create(&thread, 0, become_shell, 0);
  pause();
}

static void *churn(void *name) {
  for (int i = 0; i < 40; i++) {
    int file = make(name, O_APPEND | O_CLOEXEC);
    if (!fork()) _exit(write(file, name, 1) < 0);
    wait(0);
    close(file);
  }
  return 0;
}

static void crowd(void) {
  char *files[] = {"a", "b", "c", "d"};
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, churn, files[i]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
}

/* The file is gone at the end, so the final directory shows nothing amiss. */
static void map(void) {
  int file = make("a-shm", 0);
  ftruncate(file, 10);
  *(char *)mmap(0, 10, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) = 1;
  unlink("a-shm");
}

static void protect(void) {
  int file = make("a", 0);
  ftruncate(file, 10);
  mprotect(mmap(0, 10, PROT_READ, MAP_SHARED, file, 0), 10, PROT_READ | PROT_WRITE);
}

static void swap(void) {
  make("a", 0);
  make("b", 0);
  renameat2(AT_FDCWD, "a", AT_FDCWD, "b", RENAME_EXCHANGE);
}

#define CASE(name) if (!strcmp(words[2], #name)) return name(), 0

int main(int count, char **words) {
  if (count != 3 || chdir(words[1])) return 2;
  CASE(offsets); CASE(flags); CASE(partial); CASE(names); CASE(space); CASE(syncs);
  CASE(exec); CASE(crowd); CASE(map); CASE(protect); CASE(swap);
  return 2;
}

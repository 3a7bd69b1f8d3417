/*
 * bench_measure FILE PROGRAM [ARGUMENT...] runs the program, and writes its CPU time in ms and its
 * peak memory in KiB to the file. Linux counts a parent's memory towards its child's peak, so the
 * parent must be a program as small as this one.
 */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_NOT_RUN = 127
};

static double ms_of(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return EXIT_NOT_RUN;
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(EXIT_NOT_RUN);
    }
    int status = 0;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) != child)
        return EXIT_NOT_RUN;
    FILE *out = fopen(argv[1], "w");
    if (out == NULL)
        return EXIT_NOT_RUN;
    (void)fprintf(out, "%f %ld\n", ms_of(used.ru_utime) + ms_of(used.ru_stime), used.ru_maxrss);
    return fclose(out) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_NOT_RUN;
}

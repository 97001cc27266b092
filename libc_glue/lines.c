#include <stdio.h>

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *file)
{
    return __getdelim(line, capacity, delimiter, file);
}

ssize_t getline(char **line, size_t *capacity, FILE *file)
{
    return __getline(line, capacity, file);
}

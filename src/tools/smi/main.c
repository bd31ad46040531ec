/* main.c - the toolkit's nvidia-smi: the few questions that build files and test programs put to it.
 *
 *     $ nvidia-smi --query-gpu=index,compute_cap --format=csv,noheader
 *     0, 8.0
 */
#include "nvml.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_BYTES = NVML_DEVICE_NAME_V2_BUFFER_SIZE, BAD_USAGE = 2, NO_DRIVER = 9 };

typedef struct {
    const char *fields, *format; /* of --query-gpu and --format */
    bool describes;
    long only, seconds; /* of -i and -l; -1 unless given */
} Request;

static void name_memory(nvmlDevice_t device, const char *part, const char *unit, char *text)
{
    nvmlMemory_t memory;
    if (nvmlDeviceGetMemoryInfo(device, &memory))
        return;
    unsigned long long bytes = memory.total;
    if (!strcmp(part, "free"))
        bytes = memory.free;
    if (!strcmp(part, "used"))
        bytes = memory.used;
    snprintf(text, TEXT_BYTES, "%llu%s", bytes >> 20, unit);
}

/* Returns whether there is such a field. */
static bool read_field(unsigned index, const char *field, const char *unit, char *text)
{
    nvmlDevice_t device;
    nvmlPciInfo_t pci;
    int major, minor;
    snprintf(text, TEXT_BYTES, "[N/A]");
    if (nvmlDeviceGetHandleByIndex(index, &device))
        return false;
    if (!strcmp(field, "index"))
        snprintf(text, TEXT_BYTES, "%u", index);
    else if (!strcmp(field, "name") || !strcmp(field, "gpu_name"))
        nvmlDeviceGetName(device, text, TEXT_BYTES);
    else if (!strcmp(field, "uuid"))
        nvmlDeviceGetUUID(device, text, TEXT_BYTES);
    else if (!strcmp(field, "driver_version"))
        nvmlSystemGetDriverVersion(text, TEXT_BYTES);
    else if (!strcmp(field, "pci.bus_id") && !nvmlDeviceGetPciInfo(device, &pci))
        snprintf(text, TEXT_BYTES, "%s", pci.busId);
    else if (!strcmp(field, "compute_cap") && !nvmlDeviceGetCudaComputeCapability(device, &major, &minor))
        snprintf(text, TEXT_BYTES, "%d.%d", major, minor);
    else if (!strcmp(field, "memory.total") || !strcmp(field, "memory.free") || !strcmp(field, "memory.used"))
        name_memory(device, strchr(field, '.') + 1, unit, text);
    else
        return !strcmp(field, "temperature.gpu") || !strcmp(field, "power.draw") || !strcmp(field, "utilization.gpu");
    return true;
}

/* Prints the device's fields, or else their names. */
static bool print_row(const Request *request, unsigned index, bool is_heading)
{
    const char *unit = strstr(request->format, "nounits") ? "" : " MiB";
    for (const char *c = request->fields; *c; c += *c == ',') {
        char field[TEXT_BYTES], text[TEXT_BYTES];
        snprintf(field, sizeof field, "%.*s", (int)strcspn(c, ","), c);
        if (!read_field(index, field, unit, text)) {
            fprintf(stderr, "barracuda's nvidia-smi has no field '%s'\n", field);
            return false;
        }
        printf("%s%s", c == request->fields ? "" : ", ", is_heading ? field : text);
        c += strcspn(c, ",");
    }
    putchar('\n');
    return true;
}

static bool print_device(const Request *request, unsigned index)
{
    char name[TEXT_BYTES], uuid[TEXT_BYTES];
    if (request->fields)
        return print_row(request, index, false);
    read_field(index, "name", "", name);
    read_field(index, "uuid", "", uuid);
    printf("GPU %u: %s (UUID: %s)\n", index, name, uuid);
    if (request->describes)
        puts("    Sensors : N/A");
    return true;
}

static long number_in(const char *text)
{
    char *end;
    long number = text ? strtol(text, &end, 10) : -1;
    return text && *text && !*end ? number : -1;
}

static bool read_request(char **words, Request *request)
{
    for (; *words; words++) {
        if (!strncmp(*words, "--query-gpu=", strlen("--query-gpu="))) {
            request->fields = strchr(*words, '=') + 1;
        } else if (!strncmp(*words, "--format=csv", strlen("--format=csv"))) {
            request->format = *words;
        } else if (!strcmp(*words, "-q") || (!strcmp(*words, "-d") && words[1])) {
            request->describes = true;
            words += !strcmp(*words, "-d");
        } else if (!strcmp(*words, "-i") && number_in(words[1]) >= 0) {
            request->only = number_in(*++words);
        } else if (!strcmp(*words, "-l") && number_in(words[1]) > 0) {
            request->seconds = number_in(*++words);
        } else if (strcmp(*words, "-L") != 0 && strcmp(*words, "--list-gpus") != 0) {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    Request request = {.format = "", .only = -1, .seconds = -1};
    unsigned count;
    if (argc < 1 || !read_request(argv + 1, &request)) {
        fputs("barracuda's nvidia-smi takes only -L, -q [-d KIND], --query-gpu=FIELD,... --format=csv,..., -i INDEX "
              "and -l SECONDS\n",
              stderr);
        return BAD_USAGE;
    }
    if (nvmlInit() || nvmlDeviceGetCount(&count) || request.only >= (long)count) {
        fputs("barracuda's nvidia-smi finds no such device; try barracuda --doctor\n", stderr);
        return NO_DRIVER;
    }
    if (request.fields && !strstr(request.format, "noheader") && !print_row(&request, 0, true))
        return BAD_USAGE;
    for (;; sleep((unsigned)request.seconds)) {
        for (unsigned i = 0; i < count; i++)
            if ((request.only < 0 || request.only == (long)i) && !print_device(&request, i))
                return BAD_USAGE;
        if (fflush(stdout))
            return EXIT_FAILURE;
        if (request.seconds < 0)
            return EXIT_SUCCESS;
    }
}

/* Prints what AMD's code object manager reads in a code object: each kernel's metadata, and the given symbols. */
#include <amd_comgr.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef amd_comgr_metadata_node_t Node;

#define MUST(call) must(amd_comgr_##call, #call)

static void must(amd_comgr_status_t status, const char *call)
{
    if (status == AMD_COMGR_STATUS_SUCCESS)
        return;
    printf("%s gives status %d\n", call, (int)status);
    exit(EXIT_FAILURE);
}

static Node member(Node map, const char *key)
{
    Node value;
    MUST(metadata_lookup(map, key, &value));
    return value;
}

static void print_member(Node map, const char *key, char after)
{
    char text[256];
    size_t size;
    Node value = member(map, key);
    MUST(get_metadata_string(value, &size, NULL));
    if (size > sizeof text)
        exit(EXIT_FAILURE);
    MUST(get_metadata_string(value, &size, text));
    printf("%.*s%c", (int)size - 1, text, after);
}

static void for_each(Node list, void (*visit)(Node item))
{
    size_t count;
    MUST(get_metadata_list_size(list, &count));
    for (size_t i = 0; i < count; i++) {
        Node item;
        MUST(index_list_metadata(list, i, &item));
        visit(item);
    }
}

static void print_argument(Node argument)
{
    print_member(argument, ".value_kind", ' ');
    print_member(argument, ".offset", ' ');
    print_member(argument, ".size", '\n');
}

static void print_kernel(Node kernel)
{
    print_member(kernel, ".symbol", ' ');
    print_member(kernel, ".kernarg_segment_size", ' ');
    print_member(kernel, ".group_segment_fixed_size", ' ');
    print_member(kernel, ".max_flat_workgroup_size", ' ');
    print_member(kernel, ".wavefront_size", '\n');
    for_each(member(kernel, ".args"), print_argument);
}

static void print_symbol(amd_comgr_data_t data, const char *name)
{
    amd_comgr_symbol_t symbol;
    amd_comgr_symbol_type_t type;
    uint64_t size;
    MUST(symbol_lookup(data, name, &symbol));
    MUST(symbol_get_info(symbol, AMD_COMGR_SYMBOL_INFO_TYPE, &type));
    MUST(symbol_get_info(symbol, AMD_COMGR_SYMBOL_INFO_SIZE, &size));
    if (type == AMD_COMGR_SYMBOL_TYPE_FUNC)
        printf("%s function\n", name);
    else
        printf("%s %s %llu\n", name, type == AMD_COMGR_SYMBOL_TYPE_OBJECT ? "object" : "other",
               (unsigned long long)size);
}

/* The code object comes on standard input. */
int main(int argc, char **argv)
{
    static char bytes[1 << 20];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    amd_comgr_data_t data;
    Node root;
    MUST(create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &data));
    MUST(set_data(data, size, bytes));
    MUST(get_data_metadata(data, &root));
    print_member(root, "amdhsa.target", '\n');
    for_each(member(root, "amdhsa.kernels"), print_kernel);
    for (int i = 1; i < argc; i++)
        print_symbol(data, argv[i]);
    return EXIT_SUCCESS;
}

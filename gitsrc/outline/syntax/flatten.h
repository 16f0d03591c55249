#include <stdbool.h>
#include <stdint.h>

// flat_node has the layout of record in tree.go.
typedef struct {
  uint32_t start, end, parent, after;
  uint16_t kind, field;
} flat_node;

typedef struct {
  flat_node *nodes; // the caller frees it; NULL if the parser gave up
  uint32_t count;
  bool damaged;
} flat_tree;

void use_libc_allocator(void);
flat_tree parse_flat(const void *language, const char *text, uint32_t length);

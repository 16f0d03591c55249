//go:build cgo

#include "flatten.h"

#include <stdlib.h>

// go-tree-sitter links the library in, but cgo cannot include another module's
// header. These declarations follow tree_sitter/api.h of version 0.25.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
bool ts_node_has_error(TSNode);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// Nodes this deep are kept as leaves, which bounds the readers' recursion.
#define MAX_DEPTH 500

// Error recovery can take quadratic time. The largest file that is reviewed
// otherwise parses in well under a second.
#define TIMEOUT_MICROS 5000000

// The binding sends every allocation through a call back into Go.
void use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

static uint32_t flatten(TSNode root, flat_node *nodes, uint32_t capacity) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 0, parent = 0, depth = 0;
  do {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    nodes[count] = (flat_node){
        ts_node_start_byte(node), ts_node_end_byte(node), parent, count + 1,
        ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor)};
    count++;
    if (depth < MAX_DEPTH && ts_tree_cursor_goto_first_child(&cursor)) {
      parent = count - 1;
      depth++;
      continue;
    }
    while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      nodes[parent].after = count;
      parent = nodes[parent].parent;
      depth--;
    }
  } while (depth > 0 && count < capacity);
  ts_tree_cursor_delete(&cursor);
  return count;
}

flat_tree parse_flat(const void *language, const char *text, uint32_t length) {
  flat_tree flat = {0};
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, TIMEOUT_MICROS);
  void *tree = ts_parser_parse_string(parser, NULL, text, length);
  ts_parser_delete(parser);
  if (tree == NULL) return flat;

  TSNode root = ts_tree_root_node(tree);
  uint32_t capacity = ts_node_descendant_count(root);
  flat.damaged = ts_node_has_error(root);
  flat.nodes = malloc(capacity * sizeof(flat_node));
  if (flat.nodes != NULL) flat.count = flatten(root, flat.nodes, capacity);
  ts_tree_delete(tree);
  return flat;
}

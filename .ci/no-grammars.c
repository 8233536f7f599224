// Linked in the place of tree-sitter's grammars, whose tables are more than half of the WebAssembly module.
// The playground opens no host file. A grammar starts with its version, and the parser would refuse this one.

static const unsigned refused[64] = {0};

#define GRAMMAR(name) \
    const void *tree_sitter_##name(void) { return refused; }

GRAMMAR(c_sharp)
GRAMMAR(cpp)
GRAMMAR(html)
GRAMMAR(python)
GRAMMAR(rust)
GRAMMAR(tsx)
GRAMMAR(typescript)

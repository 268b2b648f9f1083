# The whole folder is lib/skep_shell.so, so that a script never loads libedit.
skep_layer(shell USES session EXCEPT ".")

find_library(EDIT_LIBRARY edit REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
skep_module(shell PER_STATEMENT ${sources})
target_link_libraries(skep_shell PRIVATE shell_headers ${EDIT_LIBRARY})
skep_borrow(share/terminfo/78/xterm)

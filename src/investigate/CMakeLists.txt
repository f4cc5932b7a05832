culprit_layer(investigate PUBLIC culprit::engine culprit::explain PRIVATE PkgConfig::re2)
# Nothing calls an axis by its name, so the linker would leave its file out.
target_link_options(culprit_investigate INTERFACE LINKER:--whole-archive $<TARGET_FILE:culprit_investigate> LINKER:--no-whole-archive)

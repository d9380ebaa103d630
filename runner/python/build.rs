fn main() {
    // Maturin passes these itself; a plain `cargo build` on macOS needs them.
    pyo3_build_config::add_extension_module_link_args();
}

//! Writes the JavaScript side of the binding, as `wasm-bindgen --target web` does.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = std::env::args_os().nth(1).ok_or("name the WebAssembly module")?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("binding").web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate("generated")?)
}

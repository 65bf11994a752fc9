//! Gives the library a name of its own, so that programs do not record the folder that it was built in.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let argument = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos" | "ios") => "-Wl,-install_name,@rpath/libfuelbox_c.dylib",
        // Its threads and signal handlers outlive any `dlclose`.
        Ok("linux" | "android") => "-Wl,-soname,libfuelbox_c.so,-z,nodelete",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib={argument}");
}

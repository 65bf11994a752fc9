//! Many toolchains import `wasi:sockets` whether or not a program uses it. So those imports are satisfied, with
//! functions that only refuse. None of `wasmtime-wasi`'s socket code is linked.

use wasmtime::StoreContextMut;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, Linker, Resource, ResourceType};
use wasmtime_wasi::p2::bindings::sockets::network::{ErrorCode, IpAddressFamily};

use super::Preview2;
use crate::wasi::types::Forbidden;

/// The interfaces, each with the resources that it defines rather than takes from another.
const INTERFACES: [(&str, &[&str]); 7] = [
    ("network", &["network"]),
    ("instance-network", &[]),
    ("ip-name-lookup", &["resolve-address-stream"]),
    ("tcp", &["tcp-socket"]),
    ("tcp-create-socket", &[]),
    ("udp", &["udp-socket", "incoming-datagram-stream", "outgoing-datagram-stream"]),
    ("udp-create-socket", &[]),
];

/// Stands for each of those resources. A program can get only the network, which gives it nothing.
struct Nothing;

pub(super) fn refuse_in(linker: &mut Linker<Preview2>, component: &Component) -> wasmtime::Result<()> {
    let (engine, component) = (component.engine(), component.component_type());
    for (name, import) in component.imports(engine) {
        let interface = name.strip_prefix("wasi:sockets/").and_then(|rest| rest.split_once("@0.2."));
        let known = INTERFACES.iter().find(|(known, _)| interface.is_some_and(|(interface, _)| interface == *known));
        let (Some((_, resources)), ComponentItem::ComponentInstance(wanted)) = (known, import.ty) else { continue };
        let mut instance = linker.instance(name)?;
        for (name, export) in wanted.exports(engine) {
            match export.ty {
                ComponentItem::Resource(_) if resources.contains(&name) => {
                    instance.resource(name, ResourceType::host::<Nothing>(), |_, _| Ok(()))?;
                }
                ComponentItem::ComponentFunc(_) if name == "instance-network" => {
                    instance.func_wrap(name, |_, (): ()| Ok((Resource::<Nothing>::new_own(0),)))?;
                }
                ComponentItem::ComponentFunc(_) if name == "resolve-addresses" => {
                    instance.func_wrap(name, |store, _: (Resource<Nothing>, String)| refuse(&store))?;
                }
                ComponentItem::ComponentFunc(_) if name.starts_with("create-") => {
                    instance.func_wrap(name, |store, _: (IpAddressFamily,)| refuse(&store))?;
                }
                ComponentItem::ComponentFunc(_) => {
                    instance.func_new(name, |_, _, _, _| wasmtime::bail!("it used a socket that it does not have"))?;
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn refuse(store: &StoreContextMut<'_, Preview2>) -> wasmtime::Result<(Result<Resource<Nothing>, ErrorCode>,)> {
    _ = store.data().host.attempt(Forbidden::Socket)?;
    Ok((Err(ErrorCode::AccessDenied),))
}

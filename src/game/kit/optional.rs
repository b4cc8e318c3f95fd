//! `optional = true`: a component that is in the game only if the user gives it rows.

use std::sync::Arc;

use super::Kit;
use super::layers::has_own_rows;
use crate::game::tree::{Located, Value};
use crate::game::{Choice, ComponentKind};

/// Takes out each optional component that has no rows of the user's, with the zones that are there
/// only for it.
pub fn leave_out_optional(kit: Option<&Kit>, root: &mut Located) {
    // The names by which zones know components: their own, and their piles'.
    let mut gone = Vec::new();
    let mut kept = Vec::new();
    let mut tables = Vec::new();
    for (kind, _) in ComponentKind::ALL {
        for (name, table) in root.get(kind).into_iter().flat_map(Located::entries) {
            let names = text_of(table, "pile").into_iter().chain([name.to_owned()]);
            if table.is_true("optional") && !has_own_rows(kit, table) {
                gone.extend(names);
                tables.push((*kind, name.to_owned()));
            } else {
                kept.extend(names);
            }
        }
    }
    if tables.is_empty() {
        return;
    }
    for (kind, name) in tables {
        if let Some(all) = root.get_mut(kind) {
            all.remove(&name);
        }
    }
    gone.retain(|name| !kept.contains(name));
    if let Some(zones) = root.get_mut("zone") {
        leave_out_zones(zones, &gone);
    }
}

fn leave_out_zones(zones: &mut Located, gone: &[String]) {
    let is_gone = |name: &Located| name.text().is_ok_and(|name| gone.contains(&name));
    let mut unused = Vec::new();
    for (name, zone) in zones.entries_mut() {
        let starts = zone.get("starts").map_or(&[][..], Located::items);
        let has_lost_pieces = !starts.is_empty() && starts.iter().all(is_gone);
        if has_lost_pieces || zone.get("on").is_some_and(is_gone) {
            unused.push(name.to_owned());
        } else if let Some(Value::List(starts)) = zone.get_mut("starts").map(|key| &mut key.value) {
            Arc::make_mut(starts).retain(|name| !is_gone(name));
        }
    }
    let mut refills = Vec::new();
    for name in &unused {
        refills.extend(zones.remove(name).and_then(|zone| text_of(&zone, "refill")));
    }
    for name in refills {
        let refills_another = zones
            .entries()
            .any(|(_, zone)| text_of(zone, "refill").as_ref() == Some(&name));
        if !refills_another && zones.at_path(&[&name, "starts"]).is_none() {
            zones.remove(&name);
        }
    }
    for (_, zone) in zones.entries_mut() {
        if text_of(zone, "refill").is_some_and(|name| unused.contains(&name)) {
            zone.remove("refill");
        }
    }
}

fn text_of(table: &Located, key: &str) -> Option<String> {
    table.get(key)?.text().ok()
}

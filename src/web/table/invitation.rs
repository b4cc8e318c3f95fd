//! How a person gets to a seat: its secret, this computer's address on the home network, and a QR
//! code of both.

use std::net::IpAddr;

use qrcode::{Color, QrCode};

use crate::diag::{Finding, Result};
use crate::web::cannot_start;

/// The blank modules that a scanner needs on each side.
const QUIET_ZONE: usize = 4;

/// 128 bits from the system's own source of chance.
pub fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(cannot_start)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// The address that a phone on the same Wi-Fi most likely reaches.
pub fn lan_address() -> Result<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().map_err(cannot_start)?;
    let working = interfaces
        .iter()
        .filter(|interface| interface.is_oper_up() && !interface.is_p2p());
    likeliest(working.map(if_addrs::Interface::ip)).ok_or_else(|| {
        let hint = "connect it to the Wi-Fi that the phones use, \
            or give its address, as in --lan=192.168.1.20";
        Finding::invalid("this computer is on no network")
            .hint(hint)
            .into()
    })
}

/// Home routers give out 192.168 or 10. Containers and virtual machines mostly take 172.
fn likeliest(addresses: impl Iterator<Item = IpAddr>) -> Option<IpAddr> {
    let usable = addresses.filter_map(|address| match address {
        IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some(ip),
        _ => None,
    });
    let best = usable.min_by_key(|ip| {
        let first = ip.octets()[0];
        (!ip.is_private(), first != 192, first != 10)
    });
    best.map(IpAddr::V4)
}

/// A QR code row by row, with its margin. A dark module is `true`.
fn modules(url: &str) -> Vec<Vec<bool>> {
    let code = QrCode::new(url).expect("an address is short");
    let width = code.width();
    let colours = code.into_colors();
    let inside = |at: usize| at.checked_sub(QUIET_ZONE).filter(|at| *at < width);
    let is_dark = |x, y| {
        inside(x)
            .zip(inside(y))
            .is_some_and(|(x, y)| colours[y * width + x] == Color::Dark)
    };
    (0..width + 2 * QUIET_ZONE)
        .map(|y| (0..width + 2 * QUIET_ZONE).map(|x| is_dark(x, y)).collect())
        .collect()
}

pub fn qr_svg(url: &str) -> String {
    let rows = modules(url);
    let mut path = String::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, &is_dark) in row.iter().enumerate() {
            if is_dark {
                path += &format!("M{x} {y}h1v1h-1z");
            }
        }
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {0}\" \
         shape-rendering=\"crispEdges\">\
         <path d=\"M0 0H{0}V{0}H0z\" fill=\"#fff\"/><path d=\"{path}\"/></svg>",
        rows.len()
    )
}

/// Two modules to a character, to be shown black on white.
pub fn qr_for_terminal(url: &str) -> Vec<String> {
    let line = |pair: &[Vec<bool>]| {
        let block = |x: usize| match (pair[0][x], pair.get(1).is_some_and(|lower| lower[x])) {
            (false, false) => ' ',
            (false, true) => '▄',
            (true, false) => '▀',
            (true, true) => '█',
        };
        (0..pair[0].len()).map(block).collect()
    };
    modules(url).chunks(2).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_network_is_preferred() {
        let pick = |all: &[&str]| {
            likeliest(all.iter().map(|ip| ip.parse().unwrap())).map(|ip| ip.to_string())
        };
        assert_eq!(
            pick(&["127.0.0.1", "172.17.0.1", "10.0.0.5", "192.168.1.20"]).unwrap(),
            "192.168.1.20"
        );
        assert_eq!(pick(&["172.17.0.1", "10.0.0.5"]).unwrap(), "10.0.0.5");
        assert_eq!(pick(&["127.0.0.1", "::1"]), None);
    }
}

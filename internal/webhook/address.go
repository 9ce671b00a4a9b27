package webhook

import (
	"net/netip"
	"slices"
)

// An addressError says why an address may not be dialled, without naming it.
type addressError string

func (e addressError) Error() string { return string(e) }

const (
	errPrivate addressError = "its address is private, which only the host can allow, with --webhooks-allow-private"
	errPlain   addressError = "a public address must start with https, so that nobody on the way can read it"
	errNoHost  addressError = "its address is a link-local or reserved one, which no webhook may have"
)

// reach is the kinds of address that may be dialled.
type reach struct{ public, private bool }

var (
	// sharedSpace is private too: carriers and overlay networks use it.
	sharedSpace = netip.MustParsePrefix("100.64.0.0/10")
	// publicIPv6 leaves out, among others, the ranges that stand for an IPv4 address.
	publicIPv6 = netip.MustParsePrefix("2000::/3")
	// reserved is what IANA keeps for special purposes, and where clouds serve a machine its credentials, beyond the link-local ranges.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("2001::/23"), netip.MustParsePrefix("2002::/16"),
		netip.MustParsePrefix("100.100.100.200/32"), netip.MustParsePrefix("168.63.129.16/32"), netip.MustParsePrefix("fd00:ec2::/32"),
	}
	// nat64 is how a network without IPv4 reaches it.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

// check returns an [addressError] unless addr may be dialled.
func (r reach) check(addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	switch {
	case slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return errNoHost
	case addr.IsLoopback(), addr.IsPrivate(), sharedSpace.Contains(addr):
		if !r.private {
			return errPrivate
		}
	case !addr.IsGlobalUnicast(), addr.Is6() && !publicIPv6.Contains(addr):
		return errNoHost
	case !r.public:
		return errPlain
	}
	return nil
}

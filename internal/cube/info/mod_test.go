package info

import (
	"context"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

func TestModsAreToldApart(t *testing.T) {
	client := NewClient(listen(t))
	defer client.Close()
	// What follows the uptime, if the request's third byte is 0 and if it is 1.
	for want, tails := range map[model.Mod][2][]int{
		model.ModStock: {}, model.ModSpaghettimod: {1: {-4}}, model.ModRemod: {1: {-6}}, model.ModZeromod: {1: {-8}},
		model.ModP1xbraten: {1: {-9}}, model.ModWaiter: {{-9}, {-9}}, model.ModOther: {1: {-2, 7}},
	} {
		server := listen(t)
		go func() {
			for buf := make([]byte, MaxRequest); ; {
				n, from, err := server.ReadFromUDPAddrPort(buf)
				if err != nil {
					return
				}
				_, _ = server.WriteToUDPAddrPort(new(cube.Writer).Raw(buf[:n]).Int(-1, 105, 86400).Int(tails[buf[2]]...).Bytes(), from)
			}
		}()
		port := server.LocalAddr().(*net.UDPAddr).AddrPort()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if got, err := client.Mod(ctx, netip.AddrPortFrom(port.Addr(), port.Port()-1)); got != want || err != nil {
			t.Errorf("%s was taken for %q, error %v", want, got, err)
		}
		cancel()
	}
}

//go:build !unix

package master

import (
	"net"
	"testing"
)

func shrinkSendBuffer(*testing.T, net.Listener) {}

package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
)

const metricsNamespace = "sauerworld"

func newRegistry() *prometheus.Registry {
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Namespace: metricsNamespace, Name: "build_info", Help: "Always 1; the label holds the version.",
		ConstLabels: prometheus.Labels{"version": version()},
	})
	build.Set(1)
	r := prometheus.NewRegistry()
	r.MustRegister(build, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return r
}

type number interface{ ~int | ~int64 | ~uint64 }

// counter exports a number that only grows. Its name ends in _total.
func counter[T number](n *node, name, help string, read func() T) {
	opts := prometheus.CounterOpts{Namespace: metricsNamespace, Name: name, Help: help}
	n.export(prometheus.NewCounterFunc(opts, func() float64 { return float64(read()) }))
}

// gauge exports a number that goes up and down.
func gauge[T number](n *node, name, help string, read func() T) {
	opts := prometheus.GaugeOpts{Namespace: metricsNamespace, Name: name, Help: help}
	n.export(prometheus.NewGaugeFunc(opts, func() float64 { return float64(read()) }))
}

// export adds a metric, in place of any that a role left behind before it was started again.
func (n *node) export(metric prometheus.Collector) {
	n.metrics.Unregister(metric)
	n.metrics.MustRegister(metric)
}

// addMetrics serves Prometheus and pprof, if they are asked for.
func (n *node) addMetrics(ctx context.Context) error {
	if n.MetricsAddr == "" {
		return nil
	}
	ln, err := n.listenTCP(ctx, "--metrics-addr", n.MetricsAddr)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(n.metrics, promhttp.HandlerOpts{}))
	// pprof's cmdline is left out: --db may hold a password.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	n.announce("metrics", ln.Addr(), "http://"+localAddr(ln.Addr().String())+"/metrics")
	n.addWebServer("metrics", ln, mux)
	return nil
}

// addWebServer serves handler, to few enough connections that they cannot use up the portal's and the master's descriptors.
func (n *node) addWebServer(name string, ln net.Listener, handler http.Handler) {
	const maxConnections = 256
	srv := &http.Server{
		Handler:        handler,
		MaxHeaderBytes: 8 << 10,
		ReadTimeout:    10 * time.Second,
		IdleTimeout:    5 * time.Minute,
		ErrorLog:       slog.NewLogLogger(n.log.Handler(), slog.LevelWarn),
	}
	n.addTask(name, func(ctx context.Context) error {
		defer context.AfterFunc(ctx, func() { _ = srv.Close() })()
		if err := srv.Serve(netutil.LimitListener(ln, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
}

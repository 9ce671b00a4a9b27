package app

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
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
	n.metrics.MustRegister(prometheus.NewCounterFunc(opts, func() float64 { return float64(read()) }))
}

// gauge exports a number that goes up and down.
func gauge[T number](n *node, name, help string, read func() T) {
	opts := prometheus.GaugeOpts{Namespace: metricsNamespace, Name: name, Help: help}
	n.metrics.MustRegister(prometheus.NewGaugeFunc(opts, func() float64 { return float64(read()) }))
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
	srv := &http.Server{
		Handler:           mux,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       5 * time.Minute,
		ErrorLog:          slog.NewLogLogger(n.log.Handler(), slog.LevelWarn),
	}

	n.announce("metrics", ln.Addr(), "http://"+localAddr(ln.Addr().String())+"/metrics")
	n.addTask("metrics", func(ctx context.Context) error {
		defer context.AfterFunc(ctx, func() { _ = srv.Close() })()
		if err := srv.Serve(ln); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return nil
}

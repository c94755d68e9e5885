// Command files measures imports and exports against the real binary: their time, the server's peak memory, and how
// long purchases take meanwhile. It prints Markdown, and fails if a result is wrong or the memory limit is passed.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const memoryLimitMB = 300

func main() {
	rows := flag.String("rows", "100000,1000000", "the sizes to measure")
	stores := flag.String("stores", "sqlite,postgres", "the databases to measure")
	only := flag.String("only", "", "time only the steps whose names contain this")
	flag.Parse()
	if err := run(strings.Split(*stores, ","), strings.Split(*rows, ","), *only); err != nil {
		fmt.Fprintln(os.Stderr, "bench/files:", err)
		os.Exit(1)
	}
}

func run(stores, sizes []string, only string) error {
	fmt.Printf("%s/%s, %d cores\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Database | Rows | Step | Seconds | Rows/s | Peak MB | Purchase, median ms | Slowest ms |\n|---|--:|---|--:|--:|--:|--:|--:|")
	var peakMB int64
	for _, store := range stores {
		for _, size := range sizes {
			rows, err := strconv.Atoi(size)
			if err != nil || rows < 1 {
				return fmt.Errorf("-rows takes numbers above 0, not %q", size)
			}
			mb, err := runSteps(store, rows, only)
			if err != nil {
				return fmt.Errorf("%s, %d rows: %w", store, rows, err)
			}
			peakMB = max(peakMB, mb)
		}
	}
	if peakMB >= memoryLimitMB {
		return fmt.Errorf("the server held %d MB, and the limit is %d", peakMB, memoryLimitMB)
	}
	return nil
}

func runSteps(store string, rows int, only string) (peakMB int64, err error) {
	s, err := openShop(store)
	if err != nil {
		return 0, err
	}
	defer s.close()
	all, err := steps(s, rows)
	if err != nil {
		return 0, err
	}
	for _, step := range all {
		if !strings.Contains(step.name, only) {
			continue
		}
		m, err := measure(s, step)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", step.name, err)
		}
		rate := "-"
		if !step.refused {
			rate = fmt.Sprintf("%.0f", float64(rows)/m.took.Seconds())
		}
		fmt.Printf("| %s | %d | %s | %.1f | %s | %d | %d | %d |\n", store, rows, step.name, m.took.Seconds(), rate,
			m.peakMB, m.purchases[len(m.purchases)/2].Milliseconds(), m.purchases[len(m.purchases)-1].Milliseconds())
		peakMB = max(peakMB, m.peakMB)
	}
	return peakMB, nil
}

type measurement struct {
	took   time.Duration
	peakMB int64
	// purchases has how long each took, shortest first.
	purchases []time.Duration
}

// measure gives a step a server of its own, since a process's peak memory never falls.
func measure(s *shop, st step) (m measurement, err error) {
	work, err := st.prepare()
	if err != nil {
		return m, err
	}
	if err := s.restart(); err != nil {
		return m, err
	}
	stopBuying := s.keepBuying()
	start := time.Now()
	check := work()
	m.took = time.Since(start)
	purchases, saleErr := stopBuying()
	if err := check(); err != nil {
		return m, err
	}
	if saleErr != nil {
		return m, fmt.Errorf("the sale beside it: %w", saleErr)
	}
	peak, err := s.server.PeakRSS()
	if err != nil {
		return m, err
	}
	m.peakMB, m.purchases = peak>>20, purchases
	return m, nil
}

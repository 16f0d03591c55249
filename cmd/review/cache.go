package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"review/cache"
	"review/cmd/internal/settings"
	"review/report"
)

func cacheCommand() *cli.Command {
	return &cli.Command{
		Name:     "cache",
		Usage:    "show the cache's size and hits, or clear it",
		Flags:    []cli.Flag{jsonFlag()},
		Action:   noArguments(showCache),
		Commands: []*cli.Command{{Name: "clear", Usage: "remove everything that is cached", Action: noArguments(clearCache)}},
	}
}

// cacheUsage is what `review cache --json` prints.
type cacheUsage struct {
	Dir    string        `json:"dir"`
	Bytes  int64         `json:"bytes"`
	Stores []cache.Usage `json:"stores"`
}

func showCache(_ context.Context, c *cli.Command) error {
	dir, err := settings.CacheDir()
	if err != nil {
		return err
	}
	usage := cacheUsage{dir, cache.DiskBytes(dir), cache.Open(dir).Usage()}
	if c.Bool("json") {
		return printJSON(usage)
	}
	fmt.Printf("%s: %.1f MiB on disk\n\n", report.Inert(dir), mebibytes(usage.Bytes))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "store\tentries\tsize\thits\tmisses")
	for _, s := range usage.Stores {
		fmt.Fprintf(table, "%s\t%d\t%.1f of %d MiB\t%d\t%d\n", s.Name, s.Entries, mebibytes(s.Bytes), s.Limit>>20, s.Hits, s.Misses)
	}
	return table.Flush()
}

func clearCache(context.Context, *cli.Command) error {
	dir, err := settings.CacheDir()
	if err != nil {
		return err
	}
	before := cache.DiskBytes(dir)
	if err := cache.Open(dir).Clear(); err != nil {
		return err
	}
	fmt.Printf("Cleared %.1f MiB from %s\n", mebibytes(before-cache.DiskBytes(dir)), report.Inert(dir))
	return nil
}

func mebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }

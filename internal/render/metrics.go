package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/metric"
)

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Metrics writes Prometheus's text format.
func Metrics(w io.Writer, metrics []metric.Metric) {
	for _, gauge := range metrics {
		fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s gauge\n", gauge.Name, gauge.Help)
		for _, sample := range gauge.Samples {
			var labels []string
			for _, name := range slices.Sorted(maps.Keys(sample.Labels)) {
				labels = append(labels, name+`="`+labelEscapes.Replace(sample.Labels[name])+`"`)
			}
			fmt.Fprintln(w, strings.TrimSuffix(gauge.Name+"{"+strings.Join(labels, ",")+"}", "{}"), sample.Value)
		}
	}
}

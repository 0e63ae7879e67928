package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/api"
)

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Metrics writes Prometheus's text format.
func Metrics(w io.Writer, metrics []api.Metric) {
	for _, metric := range metrics {
		fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s gauge\n", metric.Name, metric.Help)
		for _, sample := range metric.Samples {
			var labels []string
			for _, name := range slices.Sorted(maps.Keys(sample.Labels)) {
				labels = append(labels, name+`="`+labelEscapes.Replace(sample.Labels[name])+`"`)
			}
			fmt.Fprintln(w, strings.TrimSuffix(metric.Name+"{"+strings.Join(labels, ",")+"}", "{}"), sample.Value)
		}
	}
}

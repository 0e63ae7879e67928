package browser

import (
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// SetZone puts the page into a time zone, such as Europe/Paris.
func (tab *Tab) SetZone(name string) {
	tab.t.Helper()
	zone := emulation.SetTimezoneOverrideParams{TimezoneID: name}
	if _, err := chromedp.Call(tab.ctx, emulation.SetTimezoneOverride, zone); err != nil {
		tab.t.Fatal(err)
	}
}

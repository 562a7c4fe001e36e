package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration is a time.Duration written as "90s" or "10m", or as a number of
// seconds like Ollama's keep_alive.
type Duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	spelled := string(text)
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	parsed, err := time.ParseDuration(spelled)
	if err != nil {
		return fmt.Errorf(`%q is not a duration such as "30s" or "10m"`, text)
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(strings.Replace(d.Std().String(), "m0s", "m", 1)), nil
}

// Std converts to the standard type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

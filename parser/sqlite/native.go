//go:build !js

package sqlite

import "github.com/podium-ml/podium/parser/sqlite/driver"

func init() { Select = driver.Select }

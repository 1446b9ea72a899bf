package chart

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/series"
)

// addSpread draws runs as their mean, within a band of one standard deviation. They are lined up by step.
func (c *Chart) addSpread(group []track, columns series.Columns) {
	longest := slices.MaxFunc(group, func(a, b track) int { return a.source.Len() - b.source.Len() })
	grid := gridOf(longest.source.Curve().Line(), columns)
	count, mean, squares := make([]float64, len(grid)), make([]float64, len(grid)), make([]float64, len(grid))
	for _, t := range group {
		for i, value := range resample(t.source.Curve().Line(), grid, t.weight) {
			if series.Finite(value) {
				count[i]++
				step := value - mean[i]
				mean[i] += step / count[i]
				squares[i] += step * (value - mean[i])
			}
		}
	}
	add := func(i int, deviations float64) {
		if count[i] > 0 {
			c.addPoint(longest.scale.x(grid[i]), mean[i]+deviations*math.Sqrt(squares[i]/max(count[i]-1, 1)))
		}
	}
	from := len(c.Data)
	for i := range grid {
		add(i, 1)
	}
	for i := range slices.Backward(grid) {
		add(i, -1)
	}
	c.closeLine(Spread, group[0], from)
	from = len(c.Data)
	for i := range grid {
		add(i, 0)
	}
	c.closeLine(Main, group[0], from)
}

// gridOf returns the last point of each column that has one, and one beyond each end.
func gridOf(line series.Points, columns series.Columns) []series.Point {
	var grid []series.Point
	add := func(i int) {
		if i >= 0 && i < line.Len() && (len(grid) == 0 || line.At(i).Step > grid[len(grid)-1].Step) {
			grid = append(grid, line.At(i))
		}
	}
	at := 0
	for _, edge := range columns.Edges {
		at = line.Search(func(p series.Point) bool { return columns.Key(p) > edge })
		add(at - 1)
	}
	add(at)
	return grid
}

// resample returns a line's mean between one grid step and the next, or its height where it has no point there.
func resample(line series.Points, grid []series.Point, weight float64) []float64 {
	values := make([]float64, len(grid))
	if len(grid) == 0 {
		return nil
	}
	from := max(line.Through(grid[0].Step)-1, 0)
	smoother := series.WarmUp(line, from, weight)
	for i, at := range grid {
		to := max(from, line.Through(at.Step))
		sum, count := 0.0, 0.0
		for _, block := range line.Slice(from, to).Blocks() {
			for j := range block {
				if value := smoother.Next(block[j].Value); series.Finite(value) {
					sum, count = sum+value, count+1
				}
			}
		}
		if values[i] = sum / count; to == from && to > 0 && to < line.Len() {
			values[i] = valueNear(line, at.Step)
		}
		from = to
	}
	return values
}

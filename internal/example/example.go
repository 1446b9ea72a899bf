// Package example makes up the run that the page offers to try.
package example

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"

	"github.com/podium-ml/podium/internal/synth"
)

// Files returns the files of a made-up sweep over two learning rates, in which the faster one overfits.
func Files() map[string][]byte {
	const steps, saveEvery, evaluateEvery = 6000, 400, 200
	files := map[string][]byte{}
	for run, rate := range []float64{3e-4, 1e-3} {
		random := rand.New(rand.NewPCG(uint64(run), 7))
		folder := fmt.Sprintf("lr%g/", rate)
		events := synth.NewEvents(1.79e9+float64(run)*4000).Summary(0, synth.Hyperparameter("learning_rate", rate))
		for step := int64(20); step <= steps; step += 20 {
			events.Time += 11
			progress := float64(step) / steps
			fit := 0.16 + 1.1*math.Exp(-progress*(4+3.5*float64(run)))
			events.Scalar("train/loss", step, fit*(1-0.35*progress)*math.Exp(0.11*random.NormFloat64()))
			events.Scalar("train/learning_rate", step, rate*min(progress*20, (1+math.Cos(math.Pi*progress))/2))
			events.Scalar("train/grad_norm", step, (0.8+2*fit)*math.Exp(0.15*random.NormFloat64()))
			if step%evaluateEvery != 0 {
				continue
			}
			loss := fit + 0.13 + (0.1+0.2*float64(run))*progress*progress*progress + 0.008*random.NormFloat64()
			events.Scalar("val/loss", step, loss).Scalar("val/accuracy", step, 1-loss/2.6+0.003*random.NormFloat64())
			events.Summary(step, synth.Bell("weights/head", 0.04*progress, 0.02+40*rate*math.Sqrt(progress), 40))
			if step%saveEvery == 0 {
				events.Summary(step, synth.Image("val/reconstruction", noisyPicture(random, loss-0.25)))
				files[fmt.Sprintf("%scheckpoints/step_%d.safetensors", folder, step)] = synth.Safetensors("F32", 4, floatBytes(random, 64))
			}
		}
		files[fmt.Sprintf("%sevents.out.tfevents.%d.example", folder, 1790000000+run*4000)] = events.Data
	}
	return files
}

func noisyPicture(random *rand.Rand, noise float64) []byte {
	const size, shades = 48, 16
	var palette color.Palette
	for shade := range uint8(shades) {
		palette = append(palette, color.RGBA{20 + 13*shade, 50 + 12*shade, 130 + 8*shade, 255})
	}
	picture := image.NewPaletted(image.Rect(0, 0, size, size), palette)
	for i := range picture.Pix {
		ring := math.Cos(math.Hypot(float64(i%size-size/2), float64(i/size-size/2)) / 2)
		picture.Pix[i] = uint8(min(max(8+7*ring+14*noise*random.NormFloat64(), 0), shades-1))
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // It writes a valid picture to memory.
	return out.Bytes()
}

func floatBytes(random *rand.Rand, count int) []byte {
	var data []byte
	for range count {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(random.NormFloat64())))
	}
	return data
}

#include "inspect/filename.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

static const char *const extensions[] = {
    /* models */
    "bin caffemodel ckpt dat engine ggml gguf h5 hdf5 index jit joblib keras latent mlmodel mlpackage model",
    "msgpack nemo npy npz onnx ort param patch pb pdparams pickle pkl plan prototxt pt pt2 pth rknn",
    "safetensor safetensors sft t7 task tensors tflite th torchscript trt weights",
    /* pictures */
    "apng arw avif bmp cr2 cr3 dcm dds dng dpx exr gif hdr heic heif ico jfif jp2 jpeg jpg jxl nef nii pbm",
    "pfm pgm png ppm psd raw svg tga tif tiff webp",
    /* video and sound */
    "3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv ts webm wmv",
    "aac ac3 aif aiff amr flac m4a mid midi mp3 oga ogg opus sf2 wav wma",
    /* 3D */
    "3ds 3mf abc blend brep bvh dae dxf e57 fbx glb gltf iges igs ksplat las laz mtl obj off pcd ply pmx",
    "splat spz step stl stp usd usda usdc usdz vdb vmd vrm vtk vtp vtu xyz",
    /* text, fonts, colour tables and archives */
    "ass cfg conf css csv db doc docx epub frag glsl htm html ini js json jsonl log lrc md parquet pdf pptx",
    "py sqlite srt toml tsv txt vtt xls xlsx xml yaml yml",
    "otf ttc ttf woff woff2 3dl cube icc icm lut ocio 7z bz2 gz rar tar tgz xz zip zst",
};

bool
names_a_file(const char *value)
{
	const char *dot = value ? strrchr(value, '.') : NULL;

	if (!dot || strchr(value, '\n'))
		return false;
	/* An input may be marked with its folder: "a.png [output]". */
	size_t length = strcspn(++dot, " ");
	if (dot[length] && !ends_with(dot, "]"))
		return false;
	for (size_t i = 0; i < COUNT(extensions); i++) {
		for (const char *known = extensions[i]; *known; known += strspn(known, " ")) {
			size_t known_length = strcspn(known, " ");
			if (known_length == length && strncasecmp(known, dot, length) == 0)
				return true;
			known += known_length;
		}
	}
	return false;
}

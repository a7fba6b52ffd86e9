#include "base/filename.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

static const struct {
	enum file_kind kind;
	const char *words;
} extensions[] = {
    {FILE_MODEL, "bin caffemodel ckpt dat engine ggml gguf h5 hdf5 index jit joblib keras latent mlmodel "
                 "mlpackage model"},
    {FILE_MODEL,
     "msgpack nemo npy npz onnx ort param patch pb pdparams pickle pkl plan prototxt pt pt2 pth rknn"},
    {FILE_MODEL, "safetensor safetensors sft t7 task tensors tflite th torchscript trt weights"},
    {FILE_PICTURE,
     "apng arw avif bmp cr2 cr3 dcm dds dng dpx exr gif hdr heic heif ico jfif jp2 jpeg jpg jxl nef nii pbm"},
    {FILE_PICTURE, "pfm pgm png ppm psd raw svg tga tif tiff webp"},
    {FILE_VIDEO, "3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv ts webm wmv"},
    {FILE_SOUND, "aac ac3 aif aiff amr flac m4a mid midi mp3 oga ogg opus sf2 wav wma"},
    /* 3D */
    {FILE_OTHER,
     "3ds 3mf abc blend brep bvh dae dxf e57 fbx glb gltf iges igs ksplat las laz mtl obj off pcd ply pmx"},
    {FILE_OTHER, "splat spz step stl stp usd usda usdc usdz vdb vmd vrm vtk vtp vtu xyz"},
    /* text, fonts, colour tables and archives */
    {FILE_OTHER, "ass cfg conf css csv db doc docx epub frag glsl htm html ini js json jsonl log lrc md "
                 "parquet pdf pptx"},
    {FILE_OTHER, "py sqlite srt toml tsv txt vtt xls xlsx xml yaml yml"},
    {FILE_OTHER, "otf ttc ttf woff woff2 3dl cube icc icm lut ocio 7z bz2 gz rar tar tgz xz zip zst"},
};

enum file_kind
file_kind_of(const char *value)
{
	const char *dot = value ? strrchr(value, '.') : NULL;

	if (!dot || strchr(value, '\n'))
		return FILE_NONE;
	/* An input may be marked with its folder: "a.png [output]". */
	size_t length = strcspn(++dot, " ");
	if (dot[length] && !ends_with(dot, "]"))
		return FILE_NONE;
	for (size_t i = 0; i < COUNT(extensions); i++) {
		for (const char *known = extensions[i].words; *known; known += strspn(known, " ")) {
			size_t known_length = strcspn(known, " ");
			if (known_length == length && strncasecmp(known, dot, length) == 0)
				return extensions[i].kind;
			known += known_length;
		}
	}
	return FILE_NONE;
}

bool
names_a_file(const char *value)
{
	return file_kind_of(value) != FILE_NONE;
}

char *
file_name_in(const char *value)
{
	struct list parts = text_split(value ? value : "", "/\\");
	char *name = copy_string(parts.count ? parts.items[parts.count - 1] : "");

	for (const char *const *mark = WORDS(" [input]", " [output]", " [temp]"); *mark; mark++)
		if (ends_with(name, *mark))
			name[strlen(name) - strlen(*mark)] = '\0';
	return name;
}

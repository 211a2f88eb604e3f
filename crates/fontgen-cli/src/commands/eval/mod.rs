mod protocol;

use crate::Common;
use crate::characters::Characters;
use crate::console::Console;
use fontgen_data::{NamedSet, OutputFile};
use fontgen_eval::{Comparison, Networks, Pretrained, Report};
use fontgen_models::{Device, Model};
use protocol::Protocol;
use std::path::{Path, PathBuf};

/// Score models on a dataset pack, or finished pictures or a font against the real ones
#[derive(clap::Args)]
#[command(after_help = "With --data, the choice of characters names those that the models were trained on\n\
    [default: gb2312,ks2350]. With --real, it names those to score.\n\n\
    Examples:\n  fontgen eval bundled runs/lf/model.safetensors --data fonts.pack --report report.html\n  \
    fontgen eval their-output/ --real ground-truth/\n  fontgen eval made.ttf --real original.ttf")]
pub(crate) struct Arguments {
    /// Model files, or `bundled`. With --real, one folder of pictures or one font
    #[arg(required = true, value_name = "MODEL")]
    inputs: Vec<PathBuf>,
    /// A pack from `fontgen dataset`. Its test designs are the unseen fonts
    #[arg(long, value_name = "PACK", required_unless_present = "real")]
    data: Option<PathBuf>,
    /// The folder or font to compare with
    #[arg(long, value_name = "PATH", conflicts_with_all = ["data", "Protocol"])]
    real: Option<PathBuf>,
    #[command(flatten)]
    characters: Characters,
    /// The width and height to score at [default: the pack's or the pictures'; 128 for fonts]
    #[arg(long, value_name = "PX")]
    size: Option<usize>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write an HTML page with sheets and plots
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    overwrite: crate::Overwrite,
    /// VGG-16 for LPIPS: a file, or a name on huggingface.co, which is downloaded once
    #[arg(long, value_name = "WEIGHTS", default_value = Networks::VGG)]
    vgg: Pretrained,
    /// Leave LPIPS with VGG-16 out
    #[arg(long, conflicts_with = "vgg")]
    no_vgg: bool,
    /// AlexNet for LPIPS: torchvision's alexnet-owt-7be5be79.pth
    #[arg(long, value_name = "WEIGHTS")]
    alexnet: Option<Pretrained>,
    /// Inception for FID: pytorch-fid's pt_inception-2015-12-05-6726825d.pth
    #[arg(long, value_name = "WEIGHTS")]
    inception: Option<Pretrained>,
    #[command(flatten)]
    protocol: Protocol,
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments {
        inputs,
        data,
        real,
        characters,
        size,
        json,
        report,
        overwrite,
        vgg,
        no_vgg,
        alexnet,
        inception,
        protocol,
    } = arguments;
    let networks = Networks { vgg: (!no_vgg).then_some(vgg), alexnet, inception, ..Networks::default() };
    if let Some(report) = &report {
        let weights =
            [&networks.vgg, &networks.alexnet, &networks.inception, &protocol.resnet].into_iter().flatten();
        let files = inputs
            .iter()
            .chain(&protocol.sources)
            .chain([&data, &real, &characters.file, &protocol.recognition].into_iter().flatten());
        OutputFile::check(report, files.map(PathBuf::as_path).chain(weights.filter_map(Pretrained::path)))?;
        if !overwrite.force {
            Report::FILE_KIND.check_replaceable(report)?;
        }
    }
    let characters = characters.resolve(NamedSet::characters)?;
    let device = common.device.open()?;
    let found = match (real, &inputs[..]) {
        (Some(real), [generated]) => {
            let mut comparison = Comparison::new(generated, real);
            comparison.characters = characters;
            comparison.size = size;
            comparison.networks = networks;
            comparison.device = device;
            comparison.run(console.listener())?
        }
        (Some(_), _) => return Err("`--real` is compared with one folder or font. Give only one".into()),
        (None, _) => {
            let mut benchmark = protocol.benchmark(data.unwrap_or_default(), characters);
            benchmark.models = inputs
                .iter()
                .map(|path| named_model(path, &inputs, &device))
                .collect::<crate::Result<_>>()?;
            benchmark.size = size;
            benchmark.networks = networks;
            benchmark.device = device;
            benchmark.seed = common.seed.unwrap_or_default();
            benchmark.run(console.listener())?
        }
    };
    console.result(if json { serde_json::to_string(&found)? } else { found.to_string() });
    if let Some(report) = &report {
        OutputFile::save(report, found.to_html().as_bytes())?;
    }
    Ok(())
}

/// Under its file's name, or under its path where that would not tell it from the others.
fn named_model(path: &Path, all: &[PathBuf], device: &Device) -> crate::Result<(String, Model)> {
    let model =
        if path == Path::new("bundled") { Model::bundled(device) } else { Model::load(path, device)? };
    let is_unique =
        |stem: &&std::ffi::OsStr| all.iter().filter(|other| other.file_stem() == Some(stem)).count() == 1;
    let name =
        path.file_stem().filter(|stem| is_unique(stem) && *stem != "model").unwrap_or(path.as_os_str());
    Ok((name.to_string_lossy().into_owned(), model))
}

// What is known of published packages. Lint asks no registry, so an unknown package gets the benefit of the doubt.
import { packageKey } from "./requirements.ts";

function tableOf(text: string): ReadonlyMap<string, readonly string[]> {
  const rows = text.split(/[;\n]/).map((row) => row.trim().split(/:? /));
  return new Map(rows.map(([key = "", ...values]) => [key, values]));
}

/** Modules that are not named like their packages. The first package is the usual one. */
const PROVIDERS = tableOf(`yaml: pyyaml; PIL: pillow pillow-simd; bs4: beautifulsoup4; sklearn: scikit-learn
  cv2: opencv-python opencv-python-headless opencv-contrib-python opencv; skimage: scikit-image; skbio: scikit-bio
  sksurv: scikit-survival; skopt: scikit-optimize; imblearn: imbalanced-learn; fitz: pymupdf; Bio: biopython
  docx: python-docx; pptx: python-pptx; dotenv: python-dotenv; dateutil: python-dateutil; jose: python-jose
  frontmatter: python-frontmatter; magic: python-magic; slugify: python-slugify; telegram: python-telegram-bot
  gitlab: python-gitlab; multipart: python-multipart; jwt: pyjwt; git: gitpython; github: pygithub; serial: pyserial
  usb: pyusb; zmq: pyzmq; OpenSSL: pyopenssl; Crypto: pycryptodome; Cryptodome: pycryptodomex; nacl: pynacl
  dns: dnspython; attr: attrs; MySQLdb: mysqlclient; psycopg2: psycopg2-binary; bson: pymongo; gridfs: pymongo
  grpc: grpcio; websocket: websocket-client; socks: pysocks; pwn: pwntools; elftools: pyelftools; odf: odfpy
  mpl_toolkits: matplotlib; pylab: matplotlib; pkg_resources: setuptools; ruamel: ruamel.yaml; osgeo: gdal
  googleapiclient: google-api-python-client; apiclient: google-api-python-client; agents: openai-agents; tdc: pytdc
  win32com: pywin32; win32api: pywin32; win32con: pywin32; win32gui: pywin32; pythoncom: pywin32; gi: pygobject
  Quartz: pyobjc; AppKit: pyobjc; Foundation: pyobjc; objc: pyobjc; wx: wxpython; fpdf: fpdf2; cairo: pycairo
  pdfminer: pdfminer.six; markdown_it: markdown-it-py; speech_recognition: speechrecognition; pywt: pywavelets
  whisper: openai-whisper; umap: umap-learn; faiss: faiss-cpu faiss-gpu; paddle: paddlepaddle; talib: ta-lib
  community: python-louvain; discord: discord.py; OpenGL: pyopengl; z3: z3-solver; torch: pytorch; stl: numpy-stl`);

/** What a package always installs, as far as scripts are apt to import it. A chain is followed to its end. */
const BRINGS = tableOf(`requests: urllib3 certifi idna charset-normalizer; httpx: httpcore anyio certifi idna h11
  pandas: numpy python-dateutil pytz tzdata; scipy: numpy; matplotlib: numpy pillow python-dateutil packaging fonttools
  seaborn: matplotlib pandas; scikit-learn: scipy joblib; scikit-image: scipy pillow imageio networkx tifffile
  statsmodels: pandas scipy patsy; opencv-python: numpy; opencv-python-headless: numpy; imageio: numpy pillow
  torch: sympy networkx jinja2 filelock fsspec; torchvision: torch numpy pillow; lightning: torch torchmetrics pyyaml tqdm
  transformers: huggingface-hub numpy regex safetensors tokenizers; huggingface-hub: pyyaml tqdm filelock requests httpx
  datasets: huggingface-hub pandas pyarrow; sentence-transformers: transformers torch scikit-learn; peft: accelerate transformers
  trl: transformers datasets accelerate; accelerate: torch numpy psutil huggingface-hub; tensorflow: numpy keras h5py
  openai: httpx pydantic tqdm; anthropic: httpx pydantic; mcp: httpx pydantic starlette uvicorn jsonschema; fastmcp: mcp rich
  openai-agents: openai mcp requests; litellm: openai tiktoken python-dotenv aiohttp; pydantic: pydantic-core typing-extensions
  pydantic-settings: pydantic python-dotenv; fastapi: starlette pydantic; flask: werkzeug jinja2 click; jinja2: markupsafe
  typer: click rich; rich: pygments markdown-it-py; uvicorn: click; boto3: botocore python-dateutil urllib3; aiohttp: yarl
  google-genai: google-auth httpx pydantic requests pillow; google-api-python-client: google-auth httplib2 requests
  python-docx: lxml; python-pptx: lxml pillow xlsxwriter; pdfplumber: pdfminer-six pillow pypdfium2; pdf2image: pillow
  pytesseract: pillow; reportlab: pillow; fpdf2: pillow; weasyprint: pillow; pymupdf4llm: pymupdf; moviepy: imageio
  markitdown: beautifulsoup4 requests; markdownify: beautifulsoup4; yfinance: pandas requests beautifulsoup4
  akshare: pandas requests beautifulsoup4 lxml; streamlit: pandas pillow requests altair; jsonschema: referencing attrs
  geopandas: pandas shapely pyproj; xarray: pandas; librosa: scikit-learn soundfile; langchain: langchain-core
  langgraph: langchain-core; langchain-core: pydantic pyyaml; paramiko: cryptography; pygithub: requests; pytest: packaging
  scanpy: anndata seaborn scikit-learn statsmodels; anndata: pandas scipy h5py; rdkit: numpy pillow; biopython: numpy
  pymc: arviz pytensor; arviz: xarray matplotlib scipy; gymnasium: numpy; stable-baselines3: gymnasium torch pandas matplotlib`);

/** Nearly every scientific package brings some of these, and no table could list them all. */
const SCIENTIFIC_BASE = new Set(["numpy", "scipy", "pandas", "matplotlib", "torch", "sklearn", "tqdm"]);
/** Many packages install into each of these. */
const NAMESPACES = new Set(["google", "azure", "opentelemetry", "jaraco", "zope", "backports", "sphinxcontrib"]);
/** An application provides these to the scripts that it runs, or they come with an installer or with Python 2. */
const NOT_INSTALLED_BY_USER = new Set(
  `bpy bmesh mathutils FreeCAD Part maya hou nuke unreal c4d adsk Rhino rhinoscriptsyntax clr System idaapi idc idautils
  ghidra java binaryninja gdb lldb uno unohelper com pcbnew qgis arcpy dbutils awsglue pyodide js machine micropython
  sublime pip setuptools pkg_resources urllib2 urlparse ConfigParser StringIO cPickle Queue httplib Tkinter`.split(
    /\s+/,
  ),
);
const POPULAR = new Set([
  ...[...BRINGS, ...PROVIDERS].flat(2).map(packageKey),
  ...`openpyxl pypdf pypdf2 playwright selenium markdown toml tomli tomlkit tabulate plotly defusedxml feedparser colorama
  termcolor humanize arrow pendulum icalendar pint xlrd chardet unidecode rapidfuzz tenacity loguru orjson duckdb polars
  sqlalchemy redis qrcode mutagen pydub html2text mistune semver psutil watchdog pyperclip xmltodict`.split(/\s+/),
]);

export const isProvidedByRuntime = (top: string): boolean => NOT_INSTALLED_BY_USER.has(top) || top.startsWith("ida_");
export const isKnownPackage = (top: string): boolean => POPULAR.has(packageKey(top)) || NAMESPACES.has(top);
export const isNamespace = (top: string): boolean => NAMESPACES.has(top);
export const isScientificBase = (top: string): boolean => SCIENTIFIC_BASE.has(top);

/** The package to install for a module, where that is known. */
export const packageFor = (top: string): string | undefined =>
  PROVIDERS.get(top)?.[0] ?? (POPULAR.has(packageKey(top)) ? packageKey(top) : undefined);

/** The keys of these packages, and of all that they bring. */
export function withDependencies(keys: Iterable<string>): Set<string> {
  const all = new Set(keys);
  for (const key of all) for (const brought of BRINGS.get(key) ?? []) all.add(brought);
  return all;
}

/** The keys under which a module's package may be named. */
export const keysFor = (top: string): string[] => [top, ...(PROVIDERS.get(top) ?? [])].map(packageKey);

/** Whether one of the packages is likely to hold the module, by the tables or by how packages are usually named. */
export function providesModule(keys: ReadonlySet<string>, top: string): boolean {
  if (keysFor(top).some((key) => keys.has(key))) return true;
  const own = packageKey(top);
  if (isKnownPackage(top) && !NAMESPACES.has(top)) return [...keys].some((key) => key.startsWith(`${own}-`));
  const bare = (key: string): string => key.replace(/^(?:python|py)-?|-?(?:python|py|\d)$|-/g, "");
  return [...keys].some((key) => bare(key) === bare(own) || key.split("-").includes(own) || own.startsWith(`${key}-`));
}

/** The WebGPU device, and a count of the work that reaches it. */

const requestAdapter = async () => navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });

/** Chrome has `info` from 127, and `isFallbackAdapter` inside it from 136. Before, it had these. */
interface OlderAdapter {
  info?: Partial<GPUAdapterInfo>;
  requestAdapterInfo?(): Promise<Partial<GPUAdapterInfo>>;
  isFallbackAdapter?: boolean;
}

/** As JSON, which is `null` where the browser offers no adapter. */
export async function describeAdapter(): Promise<string> {
  const adapter = await requestAdapter();
  if (!adapter) return "null";
  const older: OlderAdapter = adapter;
  const info = older.info ?? (await older.requestAdapterInfo?.()) ?? {};
  const { vendor = "", architecture = "", description } = info;
  return JSON.stringify({
    name: description || `${vendor} ${architecture}`.trim() || "unnamed",
    vendor,
    architecture,
    is_fallback: info.isFallbackAdapter ?? older.isFallbackAdapter ?? false,
    features: [...adapter.features].sort(),
    largest_buffer: Math.min(adapter.limits.maxBufferSize, adapter.limits.maxStorageBufferBindingSize),
  });
}

export class Gpu {
  dispatches = 0;
  compileSeconds = 0;
  readonly #health = new AbortController();
  #compiling = 0;
  #compilingSince = 0;

  static async open(): Promise<Gpu> {
    const adapter = await requestAdapter();
    if (!adapter) throw new Error("the browser offers no WebGPU adapter");
    const requiredLimits: Record<string, number> = {};
    for (const name in adapter.limits) {
      const limit: unknown = adapter.limits[name as keyof GPUSupportedLimits];
      if (typeof limit === "number") requiredLimits[name] = limit;
    }
    // No other features: given `subgroups` of 4, onnxruntime's attention is silently wrong.
    const requiredFeatures: GPUFeatureName[] = adapter.features.has("shader-f16") ? ["shader-f16"] : [];
    const device = await adapter.requestDevice({ requiredLimits, requiredFeatures });
    // onnxruntime cannot leave outputs on a device that is passed as a session option ("Failed to find
    // allocator"). So it is left to request its own, and in this worker it is handed ours.
    adapter.requestDevice = async () => device;
    navigator.gpu.requestAdapter = async () => adapter;
    return new Gpu(device);
  }

  private constructor(private readonly device: GPUDevice) {
    device.addEventListener("uncapturederror", ({ error }) => this.#fail(error.message));
    device.lost.then(({ message }) =>
      this.#fail(`the GPU was lost (${message.replace(/\.$/, "")}), until the page is reloaded`),
    );
    this.#countDispatches();
    this.#timeCompilation();
  }

  /** Aborts at the first error. WebGPU reports those out of band, and the run that hit one still resolves. */
  get health(): AbortSignal {
    return this.#health.signal;
  }

  idle(): Promise<void> {
    return this.device.queue.onSubmittedWorkDone();
  }

  #fail(cause: string): void {
    this.#health.abort(new Error(cause));
    // onnxruntime takes no second device, so this one's memory is of no more use.
    this.device.destroy();
  }

  #countDispatches(): void {
    const createEncoder = this.device.createCommandEncoder.bind(this.device);
    this.device.createCommandEncoder = (descriptor) => {
      const encoder = createEncoder(descriptor);
      const beginPass = encoder.beginComputePass.bind(encoder);
      encoder.beginComputePass = (passDescriptor) => {
        const pass = beginPass(passDescriptor);
        const dispatch = pass.dispatchWorkgroups.bind(pass);
        pass.dispatchWorkgroups = (...counts) => {
          this.dispatches += 1;
          return dispatch(...counts);
        };
        return pass;
      };
      return encoder;
    };
  }

  /** Shaders compile on first use, several at once, so this counts the time in which any is compiling. */
  #timeCompilation(): void {
    const compile = this.device.createComputePipelineAsync.bind(this.device);
    this.device.createComputePipelineAsync = async (descriptor) => {
      if (this.#compiling++ === 0) this.#compilingSince = performance.now();
      try {
        return await compile(descriptor);
      } finally {
        if (--this.#compiling === 0) this.compileSeconds += (performance.now() - this.#compilingSince) / 1000;
      }
    };
  }
}
